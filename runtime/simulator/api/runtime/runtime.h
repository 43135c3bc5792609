/* The calls that CUDA's runtime and HIP have in common, as runtime/simulator/entries.h names them, and the
   parts of those that differ. All work is done by the time its call returns. A name that ends in `_in` takes
   a stream, which therefore only has to exist. */
#ifndef OFFCC_SIMULATOR_API_RUNTIME_H
#define OFFCC_SIMULATOR_API_RUNTIME_H

#include "runtime/simulator/core/module.h"
#include "runtime/simulator/core/result.h"
#include "runtime/simulator/core/transfers.h"

struct binary;
struct event;
struct pool;
struct stream;

/* errors.c. Each call that fails does so through runtime_note, which keeps the host thread's last error. */
struct error_words {
    const char *cuda_name, *hip_name, *text;
};

extern _Thread_local enum result runtime_last_error;

static inline enum result runtime_note(enum result result) {
    if (result != SUCCESS) runtime_last_error = result;
    return result;
}

enum result runtime_take_error(void);
enum result runtime_peek_at_error(void);
enum result runtime_has_nothing_to_do(void);
const struct error_words *runtime_error_words(int code);

#define REQUIRE(condition, error)                                                                            \
    do {                                                                                                     \
        if (!(condition)) return runtime_note(error);                                                        \
    } while (0)
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        enum result tried = (call);                                                                          \
        REQUIRE(tried == SUCCESS, tried);                                                                    \
    } while (0)
#define REPLY(out, value) runtime_note(ANSWER(out, value))

/* devices.c */
enum result runtime_count_devices(int *count);
enum result runtime_get_device(int *device);
enum result runtime_set_device(int device);
enum result runtime_choose_device(int *device, const void *properties);
enum result runtime_reset_device(void);
enum result runtime_get_device_flags(unsigned *flags);
enum result runtime_set_device_flags(unsigned flags);
enum result runtime_set_flags_of(int device, unsigned flags);
enum result runtime_get_limit(size_t *value, unsigned limit);
enum result runtime_set_limit(unsigned limit, size_t value);
enum result runtime_get_cache_wish(unsigned *wish);
enum result runtime_set_cache_wish(unsigned wish);
enum result runtime_get_bank_size(unsigned *size);
enum result runtime_set_bank_size(unsigned size);
enum result runtime_get_bus_id(char *text, int size, int device);
enum result runtime_find_by_bus_id(int *device, const char *text);
enum result runtime_get_link_attribute(int *value, unsigned attribute, int device, int peer);
enum result runtime_can_access_peer(int *can, int device, int peer);
enum result runtime_enable_peer(int peer, unsigned flags);
enum result runtime_disable_peer(int peer);

/* attributes.c. Each has a number in either API. One that the simulator has no figure for is 0. */
enum api { API_CUDA, API_HIP, APIS };
int runtime_attribute(enum api api, int number, int device);

/* The speeds are only there to be divided by. */
enum {
    CLOCK_KILOHERTZ = 1000000, /* clock() counts nanoseconds */
    MEMORY_BUS_BITS = 64,
    L2_CACHE_BYTES = 1 << 20,
    CONSTANT_BYTES = 64 << 10,
    PITCH_ALIGNMENT = 512,
    REGISTERS_OF_A_TEAM = 65536,
    REGISTERS_OF_A_THREAD = 32, /* so few that they never limit occupancy */
};

/* memory.c */
struct pitched {
    char *start;
    size_t pitch, width, height;
};

/* cudaMemLocation and hipMemLocation */
struct location {
    enum { NOWHERE, ON_DEVICE } type; /* the others are parts of the host */
    int id;
};

enum { THE_HOST = -1 }; /* as a device's number */

enum result runtime_allocate(void **out, size_t size);
enum result runtime_allocate_rows(void **out, size_t *pitch, size_t width, size_t height);
enum result runtime_allocate_box(struct pitched *out, struct box box);
enum result runtime_allocate_pinned(void **out, size_t size);
enum result runtime_allocate_pinned_with(void **out, size_t size, unsigned flags);
enum result runtime_allocate_managed(void **out, size_t size, unsigned flags);
enum result runtime_free(void *memory);
enum result runtime_free_in(void *memory, const struct stream *stream);
enum result runtime_free_pinned(void *memory);
enum result runtime_register_memory(void *memory, size_t size, unsigned flags);
enum result runtime_unregister_memory(void *memory);
enum result runtime_get_device_pointer(void **out, void *memory, unsigned flags);
enum result runtime_get_pinned_flags(unsigned *flags, const void *memory);
enum result runtime_get_memory_sizes(size_t *free_bytes, size_t *total);
enum result runtime_prefetch(const void *memory, size_t size, int device, const struct stream *stream);
enum result runtime_advise(const void *memory, size_t size, unsigned advice, int device);
enum result runtime_attach_memory(const struct stream *stream, const void *memory, size_t size,
                                  unsigned flags);

/* pools.c */
struct pool_properties {
    int kind, exports;
    struct location location;
    void *security;
    size_t limit;
};

enum result runtime_create_pool(struct pool **out, const struct pool_properties *properties);
enum result runtime_destroy_pool(struct pool *pool);
enum result runtime_choose_pool(int device, struct pool *pool);
enum result runtime_get_default_pool(struct pool **out, int device);
enum result runtime_get_pool(struct pool **out, int device);
enum result runtime_allocate_in(void **out, size_t size, const struct stream *stream);
enum result runtime_allocate_from(void **out, size_t size, struct pool *pool, const struct stream *stream);
enum result runtime_trim_pool(const struct pool *pool);
enum result runtime_set_pool_attribute(struct pool *pool, int attribute, const void *value);
enum result runtime_get_pool_attribute(const struct pool *pool, int attribute, void *value);
void runtime_reset_pools(int device);

/* copies.c */
enum direction { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, ANY_DIRECTION };

struct box_copy {
    struct box_side {
        const void *array;
        size_t x, y, z;
        struct pitched memory;
    } from, to;
    struct box box;
    enum direction direction;
};

enum result runtime_copy(void *to, const void *from, size_t size, enum direction direction);
enum result runtime_copy_in(void *to, const void *from, size_t size, enum direction direction,
                            const struct stream *stream);
enum result runtime_copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum direction direction);
enum result runtime_copy_rows_in(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                                 size_t height, enum direction direction, const struct stream *stream);
enum result runtime_copy_box(const struct box_copy *box_copy);
enum result runtime_copy_box_in(const struct box_copy *box_copy, const struct stream *stream);
enum result runtime_copy_between(void *to, int to_device, const void *from, int from_device, size_t size);
enum result runtime_copy_between_in(void *to, int to_device, const void *from, int from_device, size_t size,
                                    const struct stream *stream);
enum result runtime_copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                                   enum direction direction);
enum result runtime_copy_to_symbol_in(const void *symbol, const void *from, size_t size, size_t offset,
                                      enum direction direction, const struct stream *stream);
enum result runtime_copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                                     enum direction direction);
enum result runtime_copy_from_symbol_in(void *to, const void *symbol, size_t size, size_t offset,
                                        enum direction direction, const struct stream *stream);
enum result runtime_fill(void *to, size_t count, const void *pattern, size_t pattern_size);
enum result runtime_set(void *to, int byte, size_t size);
enum result runtime_set_in(void *to, int byte, size_t size, const struct stream *stream);
enum result runtime_set_rows(void *to, size_t pitch, int byte, size_t width, size_t height);
enum result runtime_set_rows_in(void *to, size_t pitch, int byte, size_t width, size_t height,
                                const struct stream *stream);
enum result runtime_set_box(struct pitched to, int byte, struct box box);
enum result runtime_set_box_in(struct pitched to, int byte, struct box box, const struct stream *stream);

/* symbols.c. The host's code knows each kernel and variable by an address of its own. */
struct kernel {
    const struct function *function;
    size_t most_dynamic_shared_bytes;
    int carveout;
};

struct binary *runtime_register_binary(const void *wrapper);
void runtime_unregister_binary(struct binary *binary);
void runtime_register_kernel(struct binary *binary, const void *stub, const char *name);
void runtime_register_variable(struct binary *binary, const void *shadow, const char *name);
/* The host and each device reach it through a pointer. In an image that has the variable's name. */
void runtime_register_managed(struct binary *binary, void **pointer, const char *name, size_t size);
void runtime_unload_binaries(int device);

/* These are for the current device, and load the code if need be. The first gives null for no kernel. */
struct kernel *runtime_find_kernel(const void *stub);
enum result runtime_get_symbol_address(void **address, const void *symbol);
enum result runtime_get_symbol_size(size_t *size, const void *symbol);

/* kernels.c */
struct dim3 {
    unsigned x, y, z;
};

enum result runtime_push_configuration(struct dim3 teams, struct dim3 threads, size_t shared_bytes,
                                       const struct stream *stream);
enum result runtime_pop_configuration(struct dim3 *teams, struct dim3 *threads, size_t *shared_bytes,
                                      const struct stream **stream);
enum result runtime_launch(const void *stub, struct dim3 teams, struct dim3 threads, void **arguments,
                           size_t shared_bytes, const struct stream *stream);
enum result runtime_launch_together(const void *stub, struct dim3 teams, struct dim3 threads,
                                    void **arguments, size_t shared_bytes, const struct stream *stream);
enum result runtime_set_kernel_attribute(const void *stub, int attribute, int value);
enum result runtime_hint_at_kernel(const void *stub, unsigned hint);
enum result runtime_get_occupancy(int *teams, const void *stub, int threads, size_t shared_bytes);

/* streams.c */
enum result runtime_create_plain_stream(struct stream **out);
enum result runtime_create_flagged_stream(struct stream **out, unsigned flags);
enum result runtime_create_stream(struct stream **out, unsigned flags, int priority);
enum result runtime_destroy_stream(struct stream *stream);
enum result runtime_check_stream(const struct stream *stream);
enum result runtime_get_stream_device(const struct stream *stream, int *device);
enum result runtime_get_stream_flags(const struct stream *stream, unsigned *flags);
enum result runtime_get_stream_priority(const struct stream *stream, int *priority);
enum result runtime_get_stream_id(const struct stream *stream, uint64_t *id);
enum result runtime_get_priorities(int *least, int *greatest);
enum result runtime_is_capturing(const struct stream *stream, int *status);
enum result runtime_call_function(const struct stream *stream, void (*function)(void *), void *argument);
enum result runtime_call_back(const struct stream *stream,
                              void (*function)(const struct stream *, enum result, void *), void *argument,
                              unsigned flags);
enum result runtime_create_plain_event(struct event **out);
enum result runtime_create_event(struct event **out, unsigned flags);
enum result runtime_destroy_event(struct event *event);
enum result runtime_check_event(const struct event *event);
enum result runtime_record_event(struct event *event, const struct stream *stream);
enum result runtime_wait_for_event(const struct stream *stream, const struct event *event, unsigned flags);
enum result runtime_time_between(float *milliseconds, const struct event *start, const struct event *end);
void runtime_destroy_streams_and_events(int device);

#endif
