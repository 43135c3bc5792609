description: NVIDIA sm_120, with the instructions that only its family has
extends: sm_120
gpu:
  features: +ptx88
