description: AMD RDNA 3 (Radeon RX 7700, RX 7800)
extends: gfx1100
gpu: {}
