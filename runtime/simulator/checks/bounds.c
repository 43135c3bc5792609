/* Each site remembers the span that it last touched, so a loop over arrays pays two comparisons an access. An
   image makes those itself, unless a listener wants to hear of the access. */
#include "runtime/simulator/checks/bounds.h"

#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/checks/outputs.h"
#include "runtime/simulator/scheduler/fiber.h"
#include "runtime/simulator/scheduler/turns.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { DETAIL_BYTES = 200, NULL_PAGE_BYTES = 4096 };

enum { RECENT_SPANS = 8 };

struct allowed {
    struct span span;
    struct region *region; /* null for memory that kernels only read, of which nobody is told */
};

/* What one host thread has found to be allowed during one launch. */
struct known_spans {
    struct allowed of_site[SIM_SITES];
    struct sim_bounds for_image[SIM_SITES];
    struct allowed recent[RECENT_SPANS]; /* for sites that go back and forth between arrays */
    unsigned oldest;
    bool hides_reads;     /* whether a site counts on the launch's outputs */
    uint64_t frees;       /* as counted when `recent` was last emptied */
    struct access atomic; /* the latest, which has no region if it was not announced */
};

struct attempt {
    uintptr_t address;
    size_t size;
    uint32_t site;
    const char *line;
};

/* NOLINTNEXTLINE(misc-use-internal-linkage): images read it */
_Thread_local const struct sim_bounds *__offcc_sim_bounds __attribute__((visibility("default")));
static _Thread_local struct known_spans *known;
static atomic_bool host_memory_allowed;

static void forget_spans(struct team *team) {
    if (!team->known_spans) team->known_spans = sim_allocate(sizeof *team->known_spans);
    known = memset(team->known_spans, 0, sizeof *known);
    __offcc_sim_bounds = known->for_image;
}

/* Another host thread's team may have given up on the outputs. */
static void review_spans(struct team *team, uint64_t number) {
    (void)number;
    if (known->hides_reads && !outputs_are_known(team->launch)) forget_spans(team);
}

void bounds_allow_host_memory(void) {
    host_memory_allowed = true;
}

static _Noreturn __attribute__((format(printf, 2, 3))) void refuse(const struct attempt *access,
                                                                   const char *format, ...) {
    char detail[DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    /* The runtime's functions, such as strlen, have no lines, but the call that led there has. */
    sim_fail_at(access->line ? access->line : __offcc_sim_stack_line,
                "invalid memory access at address %#zx, which is not mapped: a %zu-byte %s %s",
                (size_t)access->address, access->size,
                access->site % SIM_ACCESS_KINDS == SIM_WRITE ? "write" : "read", detail);
}

static _Noreturn void refuse_overrun(const struct attempt *access, const char *what, struct span span) {
    refuse(access, "at offset %td, %s of %s of %zu bytes", (ptrdiff_t)(access->address - span.start),
           access->address < span.start ? "before the start" : "past the end", what, span.size);
}

static void check_outside_regions(const struct attempt *access) {
    if (access->address < NULL_PAGE_BYTES) refuse(access, "through a null pointer");
    if (access->address >> 32 == MEMORY_GARBAGE) refuse(access, "through an uninitialized pointer");
    if (!host_memory_allowed)
        refuse(access, "of the host's memory, or of memory that was freed%s",
               running_team->launch->has_no_directives ? "" : "; is a map clause missing?");
}

static void check_in_region(const struct attempt *access, const struct region *region, int device) {
    if (region->kind == REGION_STACK)
        refuse(access, "of another thread's stack, which is private on a GPU; use shared or mapped memory");
    if (region->kind == REGION_FREED)
        refuse(access, "at offset %td of an allocation of %zu bytes that has been freed",
               (ptrdiff_t)(access->address - region->span.start), region->span.size);
    const char *what = region->heap_block ? "a block from malloc" : "a device allocation";
    if (!span_holds(region->span, access->address, access->size))
        refuse_overrun(access, region->kind == REGION_IMAGE ? "a program segment" : what, region->span);
    if (!region_is_open_to(region, device) && !host_memory_allowed)
        refuse(access, "of the memory of device %d, by device %d", region->device, device);
}

/* What a team has beside its device's memory. The span is empty if the access is to none of it. */
static struct allowed find_in_team(struct team *team, const struct attempt *access) {
    const struct launch *launch = team->launch;
    const struct sim_kernel *kernel = launch->kernel;
    uintptr_t shared = team->shared.span.start;
    bool has_dynamic = kernel->dynamic_shared_offset != SIM_NO_DYNAMIC_SHARED;
    const struct allowed parts[] = {
        {{shared, kernel->shared_bytes}, &team->shared},
        {{shared + kernel->dynamic_shared_offset, has_dynamic ? launch->dynamic_shared_bytes : 0},
         &team->shared},
        {{(uintptr_t)launch->arguments, kernel_argument_bytes(kernel)}, NULL},
        {{(uintptr_t)&team->dispatch_packet, sizeof team->dispatch_packet}, NULL},
        {{(uintptr_t)&team->hidden_arguments, sizeof team->hidden_arguments}, NULL},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (span_holds(parts[i].span, access->address, access->size)) return parts[i];
    for (size_t i = 0; i < 2; i++)
        if (parts[i].span.size && access->address - parts[i].span.start <= parts[i].span.size)
            refuse_overrun(access, "shared memory", parts[i].span);
    return (struct allowed){0};
}

static struct allowed find_span(struct team *team, const struct attempt *access) {
    struct allowed in_team = find_in_team(team, access);
    if (in_team.span.size) return in_team;
    struct region *region = regions_find(access->address);
    if (region->kind != REGION_NONE) {
        check_in_region(access, region, team->launch->device);
        return (struct allowed){region->span, region};
    }
    check_outside_regions(access);
    if (!events_audience->access_hooks[0]) return (struct allowed){{NULL_PAGE_BYTES, PTRDIFF_MAX}, NULL};
    region = regions_of_host(access->address);
    return (struct allowed){region->span, region};
}

static struct allowed recall_span(struct team *team, const struct attempt *access) {
    uint64_t frees = memory_frees;
    if (known->frees != frees) memset(known->recent, 0, sizeof known->recent);
    known->frees = frees;
    for (unsigned i = 0; i < RECENT_SPANS; i++)
        if (span_holds(known->recent[i].span, access->address, access->size)) return known->recent[i];
    return known->recent[known->oldest++ % RECENT_SPANS] = find_span(team, access);
}

static __attribute__((noinline)) struct region *learn_span(const struct attempt *access) {
    struct allowed allowed = recall_span(running_team, access);
    /* No site may remember what a kernel can free. */
    if (allowed.region && allowed.region->heap_block) return allowed.region;
    if (allowed.region && outputs_leave_out(running_team->launch, allowed.region)) {
        if (access->site % SIM_ACCESS_KINDS == SIM_READ) {
            known->hides_reads = true;
            allowed.region = NULL;
        } else {
            outputs_give_up(running_team->launch);
            forget_spans(running_team);
        }
    }
    known->of_site[access->site] = allowed;
    if (!allowed.region || !events_audience->access_hooks[0])
        known->for_image[access->site] =
            (struct sim_bounds){allowed.span.start, allowed.span.start + allowed.span.size};
    return allowed.region;
}

/* Fails if the access is not allowed. Returns its region, or null if it is nobody else's concern. */
static inline struct region *check(uintptr_t address, size_t size, uint32_t site, const char *const *line) {
    const struct allowed *last = &known->of_site[site];
    if (!size) return NULL;
    if (span_holds(last->span, address, size)) return last->region;
    /* The next thread at this site has another stack, so that is never remembered. */
    if (span_holds(fiber_stack_span(running_team->stack), address, size)) return NULL;
    return learn_span(&(struct attempt){address, size, site, *line});
}

static inline bool is_misaligned(const void *address, uint32_t manner) {
    return (uintptr_t)address & (sim_alignment_of(manner) - 1);
}

static __attribute__((noinline)) void announce_any(void *address, uint64_t size, uint32_t site,
                                                   struct sim_place *place, uint64_t value) {
    if (!(site & SIM_ATOMIC) && --__offcc_sim_turn_left < 0) turns_rest(running_team);
    const struct access access = {
        address, size, site, place, value, check((uintptr_t)address, size, site % SIM_SITES, &place->line)};
    if (is_misaligned(address, site) && size)
        sim_fail_at(place->line, "misaligned address %p: NVIDIA's GPUs need a multiple of %u to %s this type",
                    address, sim_alignment_of(site), access_writes(&access) ? "write" : "read");
    if (site & SIM_ATOMIC) known->atomic = access;
    if (!access.region) return;
    if (site & SIM_ATOMIC) EVENTS_TELL(atomic, &access);
    for (void (*const *hook)(const struct access *) = events_audience->access_hooks; *hook; hook++)
        (*hook)(&access);
}

/* The usual case, a plain access where its site last was and one listener, has no register to save. */
void __offcc_sim_access(void *address, uint64_t size, uint32_t site, struct sim_place *place,
                        uint64_t value) {
    const struct allowed *last = &known->of_site[site % SIM_SITES];
    void (*const *hooks)(const struct access *) = events_audience->access_hooks;
    if (site & SIM_ATOMIC || --__offcc_sim_turn_left < 0 || !hooks[0] || hooks[1] || !size || !last->region ||
        !span_holds(last->span, (uintptr_t)address, size) || is_misaligned(address, site))
        announce_any(address, size, site, place, value);
    else
        hooks[0](&(struct access){address, size, site, place, value, last->region});
}

void __offcc_sim_atomic_done(void) {
    if (!known->atomic.region) return;
    EVENTS_TELL(atomic_done, &known->atomic);
    known->atomic.region = NULL;
}

void __offcc_sim_fence(uint32_t manner) {
    EVENTS_TELL(fence, manner);
}

void __offcc_sim_check(const void *address, uint64_t size, uint32_t site, const char *line) {
    check((uintptr_t)address, size, site, &line);
}

void __offcc_sim_check_variable(const void *address, uint64_t size, uint32_t site, const char *line,
                                const void *variable, uint64_t variable_size) {
    struct span span = {(uintptr_t)variable, variable_size};
    if (size && !span_holds(span, (uintptr_t)address, size))
        refuse_overrun(&(struct attempt){(uintptr_t)address, size, site, line}, "a variable", span);
}

static void check_side_of_copy(const char *address, size_t size, const struct region *region) {
    if (region->kind == REGION_FREED)
        sim_fail("a copy of %zu bytes reaches a device allocation that has been freed", size);
    if (region->kind == REGION_ALLOCATION && !span_holds(region->span, (uintptr_t)address, size))
        sim_fail("a copy of %zu bytes at offset %td of a device allocation of %zu bytes reaches memory that "
                 "is not mapped",
                 size, (ptrdiff_t)((uintptr_t)address - region->span.start), region->span.size);
}

static void check_copy(const struct copy *copy) {
    check_side_of_copy(copy->from, copy->size, copy->from_region);
    check_side_of_copy(copy->to, copy->size, copy->to_region);
}

const struct listener bounds_listener = {
    .launch_begins = outputs_find,
    .launch_ends = outputs_forget,
    .worker_joins = forget_spans,
    .team_begins = review_spans,
    .copy = check_copy,
};
