description: NVIDIA sm_103, with the instructions that only its family has
extends: sm_103
gpu: {}
