description: NVIDIA Blackwell (Jetson Thor)
extends: sm_101
gpu:
  features: +ptx90
