description: NVIDIA sm_101, with the instructions that only its family has
extends: sm_101
gpu:
  features: +ptx88
