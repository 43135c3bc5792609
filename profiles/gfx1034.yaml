description: AMD RDNA 2 (Radeon RX 6500)
extends: gfx1030
gpu: {}
