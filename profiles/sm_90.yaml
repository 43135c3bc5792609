description: NVIDIA Hopper (H100, H200)
extends: sm_80
gpu:
  features: +ptx78
  default-teams: 4096
  shared-bytes-per-unit: 233472
