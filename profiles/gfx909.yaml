description: AMD GCN 5 (Raven 2 APUs)
extends: gfx900
gpu: {}
