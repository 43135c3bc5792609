description: AMD RDNA 3.5 (Strix Point APUs)
extends: gfx1102
gpu: {}
