description: NVIDIA sm_121, with the instructions that only its family has
extends: sm_121
gpu: {}
