/* Streams and events. Work is done in the order of the calls that ask for it, which is an order that any use
   of streams allows. So there is never anything to wait for. */
#include "runtime/simulator/api/runtime/runtime.h"
#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/calls.h"
#include "runtime/simulator/core/devices.h"
#include "runtime/simulator/core/handles.h"

#include <stdlib.h>
#include <sys/param.h>

enum { LAST_DEFAULT_STREAM = 2, NON_BLOCKING = 1, LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };
enum { WITHOUT_TIMING = 2, BETWEEN_PROCESSES = 4, NOT_CAPTURING = 0, MOST_WAIT_FLAGS = 1 };

/* HIP has flags for the scope of a release in the highest bits. */
#define EVENT_FLAGS 0xe0000007U

struct stream {
    int device, priority;
    unsigned flags;
    uint64_t id;
};

struct event {
    int device;
    unsigned flags;
    _Atomic uint64_t nanoseconds; /* 0 until it is recorded */
};

static struct handles streams, events;

static enum result read_stream(const struct stream *stream, struct stream *copy) {
    bool is_default = (uintptr_t)stream <= LAST_DEFAULT_STREAM;
    REQUIRE(is_default || handles_have(&streams, stream), INVALID_HANDLE);
    *copy =
        is_default ? (struct stream){.device = devices_current, .id = (uint64_t)devices_current} : *stream;
    return SUCCESS;
}

enum result runtime_create_stream(struct stream **out, unsigned flags, int priority) {
    static _Atomic uint64_t next_id = MAX_DEVICES;
    REQUIRE(out && flags <= NON_BLOCKING, INVALID_VALUE);
    *out = sim_allocate(sizeof **out);
    **out = (struct stream){devices_current, MAX(GREATEST_PRIORITY, MIN(priority, LEAST_PRIORITY)), flags,
                            next_id++};
    handles_add(&streams, *out, devices_current);
    return SUCCESS;
}

enum result runtime_create_flagged_stream(struct stream **out, unsigned flags) {
    return runtime_create_stream(out, flags, LEAST_PRIORITY);
}

enum result runtime_create_plain_stream(struct stream **out) {
    return runtime_create_flagged_stream(out, 0);
}

static enum result destroy(struct handles *handles, void *object) {
    REQUIRE(handles_remove(handles, object), INVALID_HANDLE);
    free(object);
    return SUCCESS;
}

enum result runtime_destroy_stream(struct stream *stream) {
    return destroy(&streams, stream);
}

enum result runtime_check_stream(const struct stream *stream) {
    return read_stream(stream, &(struct stream){0});
}

enum result runtime_get_stream_device(const struct stream *stream, int *device) {
    struct stream copy = {0};
    TRY(read_stream(stream, &copy));
    return REPLY(device, copy.device);
}

enum result runtime_get_stream_flags(const struct stream *stream, unsigned *flags) {
    struct stream copy = {0};
    TRY(read_stream(stream, &copy));
    return REPLY(flags, copy.flags);
}

enum result runtime_get_stream_priority(const struct stream *stream, int *priority) {
    struct stream copy = {0};
    TRY(read_stream(stream, &copy));
    return REPLY(priority, copy.priority);
}

enum result runtime_get_stream_id(const struct stream *stream, uint64_t *id) {
    struct stream copy = {0};
    TRY(read_stream(stream, &copy));
    return REPLY(id, copy.id);
}

enum result runtime_get_priorities(int *least, int *greatest) {
    if (least) *least = LEAST_PRIORITY;
    if (greatest) *greatest = GREATEST_PRIORITY;
    return SUCCESS;
}

/* Libraries ask this. No program that could start a capture builds. */
enum result runtime_is_capturing(const struct stream *stream, int *status) {
    TRY(runtime_check_stream(stream));
    return REPLY(status, NOT_CAPTURING);
}

enum result runtime_call_function(const struct stream *stream, void (*function)(void *), void *argument) {
    TRY(runtime_check_stream(stream));
    REQUIRE(function, INVALID_VALUE);
    function(argument);
    return SUCCESS;
}

enum result runtime_call_back(const struct stream *stream,
                              void (*function)(const struct stream *, enum result, void *), void *argument,
                              unsigned flags) {
    TRY(runtime_check_stream(stream));
    REQUIRE(function && !flags, INVALID_VALUE);
    function(stream, SUCCESS, argument);
    return SUCCESS;
}

enum result runtime_create_event(struct event **out, unsigned flags) {
    REQUIRE(out && !(flags & ~EVENT_FLAGS), INVALID_VALUE);
    REQUIRE(flags & WITHOUT_TIMING || !(flags & BETWEEN_PROCESSES), INVALID_VALUE);
    *out = sim_allocate(sizeof **out);
    **out = (struct event){.device = devices_current, .flags = flags};
    handles_add(&events, *out, devices_current);
    return SUCCESS;
}

enum result runtime_create_plain_event(struct event **out) {
    return runtime_create_event(out, 0);
}

enum result runtime_destroy_event(struct event *event) {
    return destroy(&events, event);
}

enum result runtime_check_event(const struct event *event) {
    REQUIRE(handles_have(&events, event), INVALID_HANDLE);
    return SUCCESS;
}

enum result runtime_record_event(struct event *event, const struct stream *stream) {
    struct stream copy = {0};
    TRY(read_stream(stream, &copy));
    REQUIRE(handles_have(&events, event) && event->device == copy.device, INVALID_HANDLE);
    event->nanoseconds = __offcc_sim_nanoseconds();
    return SUCCESS;
}

enum result runtime_wait_for_event(const struct stream *stream, const struct event *event, unsigned flags) {
    TRY(runtime_check_stream(stream));
    REQUIRE(flags <= MOST_WAIT_FLAGS, INVALID_VALUE);
    return runtime_check_event(event);
}

static bool has_time(const struct event *event) {
    return handles_have(&events, event) && event->nanoseconds && !(event->flags & WITHOUT_TIMING);
}

enum result runtime_time_between(float *milliseconds, const struct event *start, const struct event *end) {
    REQUIRE(has_time(start) && has_time(end) && start->device == end->device, INVALID_HANDLE);
    return REPLY(milliseconds, (float)(int64_t)(end->nanoseconds - start->nanoseconds) / 1e6F);
}

static void drop_stream(void *stream) {
    destroy(&streams, stream);
}

static void drop_event(void *event) {
    destroy(&events, event);
}

void runtime_destroy_streams_and_events(int device) {
    handles_destroy_all(&streams, device, drop_stream);
    handles_destroy_all(&events, device, drop_event);
}
