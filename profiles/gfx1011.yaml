description: AMD RDNA 1 (Radeon Pro V520)
extends: gfx1010
gpu: {}
