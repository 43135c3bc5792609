description: NVIDIA Blackwell (RTX 50, RTX PRO)
extends: sm_89
gpu:
  features: +ptx87
  default-teams: 4096
