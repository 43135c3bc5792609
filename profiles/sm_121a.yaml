description: NVIDIA sm_121, with the instructions that only this chip has
extends: sm_121
gpu: {}
