description: NVIDIA sm_120, with the instructions that only this chip has
extends: sm_120
gpu: {}
