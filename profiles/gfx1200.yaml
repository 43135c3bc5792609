description: AMD RDNA 4 (Radeon RX 9060)
extends: gfx1100
gpu: {}
