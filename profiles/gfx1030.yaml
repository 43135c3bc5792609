description: AMD RDNA 2 (Radeon RX 6800, RX 6900)
extends: gfx1010
gpu:
  default-teams: 1280
  max-warps: 64
  register-granule: 16
