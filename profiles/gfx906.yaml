description: AMD GCN 5 (Instinct MI50, Radeon VII)
extends: gfx900
gpu: {}
