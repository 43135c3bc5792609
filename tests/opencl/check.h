/* What the kernels here share. launch.c has the host's view. */
struct result {
    uint passed, failed_line;
    int scratch[64]; /* starts as zeros */
};

#define CHECK(condition)                                                                                     \
    ((condition) ? atomic_inc(&result->passed) : atomic_xchg(&result->failed_line, __LINE__))

#ifdef __AMDGCN__
#define LANES 64u
#else
#define LANES 32u
#endif

static inline uint local_rank(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

static inline uint group_size(void) {
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}
