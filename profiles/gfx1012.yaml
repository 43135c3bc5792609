description: AMD RDNA 1 (Radeon RX 5500)
extends: gfx1010
gpu: {}
