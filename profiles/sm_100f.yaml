description: NVIDIA sm_100, with the instructions that only its family has
extends: sm_100
gpu:
  features: +ptx88
