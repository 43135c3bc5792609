description: NVIDIA sm_100, with the instructions that only this chip has
extends: sm_100
gpu: {}
