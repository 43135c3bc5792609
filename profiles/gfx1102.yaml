description: AMD RDNA 3 (Radeon RX 7600)
extends: gfx1100
gpu:
  register-file: 131072
  register-granule: 16
