description: AMD RDNA 3.5 (APUs)
extends: gfx1102
gpu: {}
