description: The simulator with 32 lanes, running the IR of sm_90
extends: sm_90
gpu:
  processor: sm_90
  simulated: true
  default-threads: 128
  default-teams: 16
