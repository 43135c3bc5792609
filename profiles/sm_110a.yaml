description: NVIDIA sm_110, with the instructions that only this chip has
extends: sm_110
gpu: {}
