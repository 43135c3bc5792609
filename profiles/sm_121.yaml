description: NVIDIA Blackwell (GB10)
extends: sm_120
gpu:
  features: +ptx88
  default-teams: 1024
