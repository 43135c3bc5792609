description: NVIDIA Ampere (compute capability 8.8)
extends: sm_86
gpu:
  features: +ptx90
