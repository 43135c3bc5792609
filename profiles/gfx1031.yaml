description: AMD RDNA 2 (Radeon RX 6700)
extends: gfx1030
gpu: {}
