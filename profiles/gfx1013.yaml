description: AMD RDNA 1 (Cyan Skillfish APUs)
extends: gfx1010
gpu: {}
