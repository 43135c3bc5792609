description: NVIDIA sm_90, with the instructions that only this chip has
extends: sm_90
gpu:
  features: +ptx80
