description: AMD RDNA 3.5 (Krackan Point APUs)
extends: gfx1102
gpu: {}
