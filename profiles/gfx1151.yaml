description: AMD RDNA 3.5 (Strix Halo APUs)
extends: gfx1100
gpu: {}
