#include "runtime/host/scratch.h"

#include "runtime/abi.h"
#include "runtime/host/offload.h"

#include <pthread.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 64 << 10 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct scratch *idle; /* of all devices, the most recently used first */

static void free_blocks(struct scratch *blocks) {
    while (blocks) {
        struct scratch *next = blocks->next;
        omp_target_free(blocks->memory, blocks->device);
        free(blocks);
        blocks = next;
    }
}

/* For a shared library that is unloaded while the program goes on. */
static void empty_pool(void) {
    pthread_mutex_lock(&lock);
    struct scratch *blocks = idle;
    idle = NULL;
    pthread_mutex_unlock(&lock);
    free_blocks(blocks);
}

/* Coming after the first allocation, it runs before the images and the GPU's driver are shut down. */
static void arrange_emptying(void) {
    atexit(empty_pool);
}

static struct scratch *take_best_fit(int device, size_t size) {
    pthread_mutex_lock(&lock);
    struct scratch **best = NULL;
    for (struct scratch **link = &idle; *link; link = &(*link)->next)
        if ((*link)->device == device && (*link)->size >= size && (!best || (*link)->size < (*best)->size))
            best = link;
    struct scratch *block = best ? *best : NULL;
    if (block) *best = block->next;
    pthread_mutex_unlock(&lock);
    return block;
}

/* Powers of two spare a growing loop an allocation at each launch. */
static size_t block_size(size_t size) {
    if (size > SCRATCH_BUDGET) return size;
    size_t rounded = SMALLEST_BLOCK;
    while (rounded < size)
        rounded *= 2;
    return rounded;
}

static struct scratch *allocate(int device, size_t size) {
    static const char header[OFFCC_SCRATCH_HEADER];
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct scratch *block = malloc(sizeof *block);
    if (!block) return NULL;
    *block = (struct scratch){.memory = omp_target_alloc(size, device), .size = size, .device = device};
    if (!block->memory ||
        omp_target_memcpy(block->memory, header, sizeof header, 0, 0, device, omp_get_initial_device())) {
        free_blocks(block);
        return NULL;
    }
    pthread_once(&once, arrange_emptying);
    return block;
}

struct scratch *__offcc_borrow_scratch(int device, size_t size) {
    struct scratch *block = take_best_fit(device, size);
    if (block || device < 0 || device >= omp_get_num_devices()) return block;
    block = allocate(device, block_size(size));
    if (block) return block;
    empty_pool();
    return allocate(device, size);
}

void __offcc_return_scratch(struct scratch *block) {
    struct scratch *surplus = NULL;
    size_t room = SCRATCH_BUDGET;
    int device = block->device;
    pthread_mutex_lock(&lock);
    block->next = idle;
    idle = block;
    for (struct scratch **link = &idle; *link;) {
        struct scratch *each = *link;
        if (each->device == device && each->size > room) {
            *link = each->next;
            each->next = surplus;
            surplus = each;
        } else {
            if (each->device == device) room -= each->size;
            link = &each->next;
        }
    }
    pthread_mutex_unlock(&lock);
    free_blocks(surplus);
}
