/* Stands in for CUDA's or HIP's runtime, as PREFIX says, and prints what a program registers and launches. */
#include <stdio.h>
#include <string.h>

#define JOIN(a, b) a##b
#define NAME(prefix, rest) JOIN(prefix, rest)
#define HIDDEN(rest) NAME(NAME(__, PREFIX), rest)

struct wrapper {
    int magic, version;
    const char *code;
};

static struct {
    const void *stub;
    const char *name;
} kernels[16];
static int kernel_count;
static void *handles[16];
static int handle_count;

void **HIDDEN(RegisterFatBinary)(const struct wrapper *wrapper) {
    int is_whole =
        !memcmp(wrapper->code, "\x50\xed\x55\xba", 4) || !memcmp(wrapper->code, "__CLANG_OFFLOAD", 15);
    printf("binary %d %s\n", handle_count, is_whole ? "whole" : "broken");
    return &handles[handle_count++];
}

void HIDDEN(RegisterFatBinaryEnd)(void) {}

void HIDDEN(UnregisterFatBinary)(void **handle) {
    printf("unregister %td\n", handle - handles);
}

void HIDDEN(RegisterFunction)(void **handle, const void *stub, const char *name) {
    printf("kernel %td %s\n", handle - handles, name);
    kernels[kernel_count].stub = stub;
    kernels[kernel_count++].name = name;
}

void HIDDEN(RegisterVar)(void **handle, const void *shadow, const char *name) {
    printf("variable %td %s\n", handle - handles, shadow ? name : "");
}

int HIDDEN(PushCallConfiguration)(void) {
    return 0;
}

int HIDDEN(PopCallConfiguration)(void) {
    return 0;
}

int NAME(PREFIX, LaunchKernel)(const void *stub) {
    for (int i = 0; i < kernel_count; i++)
        if (kernels[i].stub == stub) printf("launch %s\n", kernels[i].name);
    return 0;
}
