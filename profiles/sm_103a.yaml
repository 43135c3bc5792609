description: NVIDIA sm_103, with the instructions that only this chip has
extends: sm_103
gpu: {}
