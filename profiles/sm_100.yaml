description: NVIDIA Blackwell (B200)
extends: sm_90
gpu:
  features: +ptx86
