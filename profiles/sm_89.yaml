description: NVIDIA Ada (L4, L40, RTX 40)
extends: sm_86
gpu:
  features: +ptx78
  default-teams: 3072
  max-blocks: 24
