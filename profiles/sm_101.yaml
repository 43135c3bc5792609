description: NVIDIA Blackwell (Jetson Thor, as CUDA 12 names it)
extends: sm_100
gpu:
  default-teams: 512
  max-blocks: 24
  max-warps: 48
