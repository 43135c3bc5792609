description: AMD RDNA 4 (Radeon RX 9070)
extends: gfx1100
gpu: {}
