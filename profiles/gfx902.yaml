description: AMD GCN 5 (Raven Ridge APUs)
extends: gfx900
gpu: {}
