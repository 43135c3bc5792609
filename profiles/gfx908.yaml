description: AMD CDNA 1 (Instinct MI100)
extends: gfx900
gpu:
  default-teams: 4096
