description: The simulator with 32 lanes, running the IR of sm_90
extends: sm_90
gpu:
  processor: sm_90
  simulated: true
  default-threads: 128
  # An odd count spreads a thread's stride over the host's cache: a 2^24 triad is 3 times as fast as with 16.
  default-teams: 509
