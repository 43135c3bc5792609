description: AMD RDNA 2 (Raphael APUs)
extends: gfx1030
gpu: {}
