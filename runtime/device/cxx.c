/* What C++ code calls, under the names of the Itanium ABI. `new` cannot throw here, so it ends the launch. */
#include "runtime/device/gpu.h"
#include "runtime/device/heap.h"

/* The address of the block lies just before the object. */
GPU_INLINE void *allocate_aligned(size_t size, size_t alignment) {
    char *block = __builtin_add_overflow(size, alignment + sizeof block, &size) ? NULL : malloc(size);
    if (!block) return NULL;
    char **object = (char **)__builtin_align_up(block + sizeof block, alignment);
    object[-1] = block;
    return (void *)object;
}

GPU_INLINE void free_aligned(void *object) {
    if (object) free(((char **)object)[-1]);
}

GPU_INLINE void *or_fail(void *memory) {
    if (!memory) gpu_fail("the device's heap has no room for a 'new' object");
    return memory;
}

/* The operators for single objects, and for arrays. */
#define OPERATORS(new, delete)                                                                               \
    void *new##m(size_t size) {                                                                              \
        return or_fail(malloc(size ? size : 1));                                                             \
    }                                                                                                        \
    void *new##mRKSt9nothrow_t(size_t size, const void *tag) {                                               \
        return malloc(size ? size : 1);                                                                      \
    }                                                                                                        \
    void *new##mSt11align_val_t(size_t size, size_t alignment) {                                             \
        return or_fail(allocate_aligned(size, alignment));                                                   \
    }                                                                                                        \
    void delete##Pv(void *object) {                                                                          \
        free(object);                                                                                        \
    }                                                                                                        \
    void delete##Pvm(void *object, size_t size) {                                                            \
        free(object);                                                                                        \
    }                                                                                                        \
    void delete##PvSt11align_val_t(void *object, size_t alignment) {                                         \
        free_aligned(object);                                                                                \
    }                                                                                                        \
    void delete##PvmSt11align_val_t(void *object, size_t size, size_t alignment) {                           \
        free_aligned(object);                                                                                \
    }

OPERATORS(_Znw, _Zdl)
OPERATORS(_Zna, _Zda)

/* std::nothrow */
const GPU_GLOBAL char _ZSt7nothrow = 0;

_Noreturn void __cxa_pure_virtual(void) {
    gpu_fail("a pure virtual function was called");
}
