description: NVIDIA sm_101, with the instructions that only this chip has
extends: sm_101
gpu: {}
