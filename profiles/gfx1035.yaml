description: AMD RDNA 2 (Radeon 680M)
extends: gfx1030
gpu: {}
