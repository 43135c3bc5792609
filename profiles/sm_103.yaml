description: NVIDIA Blackwell (B300)
extends: sm_100
gpu:
  features: +ptx88
