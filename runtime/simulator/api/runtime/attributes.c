/* What a device says of itself, by cudaDeviceAttr and hipDeviceAttribute_t. */
#include "runtime/simulator/api/runtime/runtime.h"
#include "runtime/simulator/core/devices.h"

enum { NONE = -1 };

int runtime_attribute(enum api api, int number, int device) {
    const struct device_facts *facts = devices_chosen();
    const struct {
        int numbers[APIS];
        unsigned value;
    } rows[] = {
        {{1, 56}, SIM_MAX_THREADS}, /* in a block, and then along its axes */
        {{2, 26}, SIM_MAX_THREADS},
        {{3, 27}, SIM_MAX_THREADS},
        {{4, 28}, facts->max_threads_z},
        {{5, 29}, INT32_MAX}, /* blocks along a grid's axes */
        {{6, 30}, DEVICE_MAX_TEAMS_YZ},
        {{7, 31}, DEVICE_MAX_TEAMS_YZ},
        {{8, 74}, facts->shared_bytes},
        {{9, 83}, CONSTANT_BYTES},
        {{10, 87}, facts->lanes},
        {{11, 58}, INT32_MAX}, /* the largest pitch */
        {{12, 71}, REGISTERS_OF_A_TEAM},
        {{13, 5}, CLOCK_KILOHERTZ},
        {{14, 81}, PITCH_ALIGNMENT},
        {{15, 12}, true}, /* it may be asked to copy while a kernel runs */
        {{16, 63}, SIM_MULTIPROCESSORS},
        {{19, 3}, true},              /* it can map the host's memory */
        {{33, 67}, (unsigned)device}, /* its PCI bus */
        {{36, 60}, CLOCK_KILOHERTZ},  /* of its memory */
        {{37, 59}, MEMORY_BUS_BITS},
        {{38, 19}, L2_CACHE_BYTES},
        {{39, 57}, facts->max_warps * facts->lanes},
        {{40, 2}, 1},     /* engines for copies */
        {{41, 85}, true}, /* one space of addresses with the host */
        {{51, 82}, PITCH_ALIGNMENT},
        {{75, 23}, facts->major},
        {{76, 61}, facts->minor},
        {{78, 78}, true},   /* streams have priorities */
        {{79, NONE}, true}, /* its first cache holds global and local memory */
        {{80, NONE}, true},
        {{81, 76}, facts->shared_bytes_per_unit},
        {{82, 72}, facts->register_file},
        {{83, 24}, true}, /* it has managed memory */
        {{89, 9}, true},  /* ... which the host may use during a launch */
        {{91, 4}, true},  /* registered memory keeps its address */
        {{95, 10}, true}, /* it has cooperative launches */
        {{97, 75}, devices_most_shared_bytes(facts)},
        {{99, NONE}, true}, /* it can register the host's memory */
        {{106, 25}, facts->max_blocks},
        {{111, 73}, facts->shared_reserve},
        {{115, 88}, true}, /* it allocates in a stream's order */
        {{NONE, 10000}, CLOCK_KILOHERTZ},
        {{NONE, 10002}, facts->shared_bytes_per_unit},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (rows[i].numbers[api] == number) return (int)rows[i].value;
    return 0;
}
