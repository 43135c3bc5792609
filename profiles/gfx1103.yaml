description: AMD RDNA 3 (Radeon 780M)
extends: gfx1102
gpu: {}
