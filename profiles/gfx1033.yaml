description: AMD RDNA 2 (Van Gogh APUs)
extends: gfx1030
gpu: {}
