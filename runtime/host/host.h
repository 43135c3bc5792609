/* The host runtime's entry points, which the passes' code calls. They live in liboffcc.a. */
#ifndef OFFCC_HOST_H
#define OFFCC_HOST_H

/* Puts the simulator in the CUDA driver's place. A simulator image calls it before it registers itself. */
void __offcc_start_simulator(unsigned lanes);

#endif
