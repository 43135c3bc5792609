description: AMD GCN 5 (Vega 12)
extends: gfx900
gpu: {}
