description: The simulator with 64 lanes, running the IR of gfx90a
extends: gfx90a
gpu:
  processor: gfx90a
  simulated: true
  default-threads: 128
  default-teams: 16
