description: NVIDIA sm_110, with the instructions that only its family has
extends: sm_110
gpu: {}
