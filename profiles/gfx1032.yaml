description: AMD RDNA 2 (Radeon RX 6600)
extends: gfx1030
gpu: {}
