description: AMD GCN 5 (Renoir and Cezanne APUs)
extends: gfx900
gpu: {}
