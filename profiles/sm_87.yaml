description: NVIDIA Ampere (Jetson Orin)
extends: sm_86
gpu:
  features: +ptx74
  default-teams: 512
  shared-bytes-per-unit: 167936
