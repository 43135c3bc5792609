// The runtime's calls and their errors, on two devices.
#include "check.h"

#include <cstdlib>
#ifndef __HIP__
#include <cuda_profiler_api.h>
#endif

__constant__ int scale[4] = {1, 2, 3, 4};
__device__ int counter = 7;
static __device__ double ratio;
__managed__ int everywhere[3] = {1, 2, 3};
__device__ __managed__ int only_on_devices = 4;

template <class T> __constant__ T factor = 1;
template <class T> __managed__ T product = 3;
inline __device__ int term;

struct alignas(32) Wide {
    char tag;
    double values[5];
};

__global__ void add(int *values, int amount) {
    values[blockIdx.x * blockDim.x + threadIdx.x] += amount * scale[1];
}
__global__ void add_managed() {
    everywhere[2] += everywhere[threadIdx.x] * only_on_devices;
}
__global__ void take(char small, Wide wide, short other, double *out) {
    *out = small + wide.tag + wide.values[4] + other + ratio;
}
__global__ void __launch_bounds__(64) narrow() {}
__global__ void use_shared(int *out, int last) {
    __shared__ int fixed[256];
    extern __shared__ int dynamic[];
    fixed[threadIdx.x] = dynamic[last] = 5;
    *out = fixed[last % 2] + dynamic[last];
}
__global__ void count_places(unsigned *total) {
    atomicAdd(total, 1 + threadIdx.z + 10 * blockIdx.y + 100 * (gridDim.z * blockDim.y == 6));
}

__global__ void allocate(size_t size, bool fits) {
    void *memory = hidden(malloc(size));
    CHECK(!memory != fits);
    free(memory);
}

template <class T> __global__ void multiply() {
    product<T> = product<T> * factor<T> + term;
}

// Its constructor runs before main, and its destructor after.
static struct Early {
    Early() {
        int five = 5;
        OK(API(MemcpyToSymbol)(factor<int>, &five, sizeof five));
        OK(API(MemcpyToSymbol)(term, &five, sizeof five));
        multiply<int><<<1, 1>>>();
        OK(API(DeviceSynchronize)());
        CHECK(product<int> == 20);
    }
    ~Early() {
        multiply<int><<<1, 1>>>();
        OK(API(GetLastError)());
    }
} early;

static void devices() {
    int count = 0, device = -1, value = 0;
    size_t size = 0, total = 0;
    EITHER(cudaDeviceProp, hipDeviceProp_t) facts[2];
    memset(facts, 0x55, sizeof facts);
    OK(API(GetDeviceCount)(&count));
    OK(API(GetDevice)(&device));
    OK(API(GetDeviceProperties)(facts, 1));
    CHECK(count == 2 && device == 0 && facts[1].name[0] == 0x55 && strstr(facts->name, "simulator"));
    CHECK(facts->warpSize == LANES && facts->major == 9 && facts->maxGridSize[1] == 65535 &&
          facts->pciBusID == 1);
    CHECK(facts->managedMemory == 1 && facts->cooperativeLaunch == 1 && facts->pageableMemoryAccess == 0);
    CHECK(EITHER(facts->reserved[55], facts->pageableMemoryAccessUsesHostPageTables) == 0);
#define SAME(field, for_cuda, for_hip)                                                                       \
    OK(API(DeviceGetAttribute)(&value, EITHER(cudaDevAttr##for_cuda, hipDeviceAttribute##for_hip), 1));      \
    CHECK(value > 0 && value == (int)facts->field)
#define ALIKE(field, name) SAME(field, name, name)
    ALIKE(warpSize, WarpSize);
    ALIKE(maxThreadsPerBlock, MaxThreadsPerBlock);
    ALIKE(maxThreadsDim[2], MaxBlockDimZ);
    ALIKE(maxGridSize[0], MaxGridDimX);
    ALIKE(sharedMemPerBlock, MaxSharedMemoryPerBlock);
    ALIKE(totalConstMem, TotalConstantMemory);
    ALIKE(memPitch, MaxPitch);
    ALIKE(regsPerBlock, MaxRegistersPerBlock);
    ALIKE(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
    ALIKE(l2CacheSize, L2CacheSize);
    ALIKE(major, ComputeCapabilityMajor);
    ALIKE(pciBusID, PciBusId);
    ALIKE(canMapHostMemory, CanMapHostMemory);
    ALIKE(concurrentManagedAccess, ConcurrentManagedAccess);
    ALIKE(cooperativeLaunch, CooperativeLaunch);
    ALIKE(texturePitchAlignment, TexturePitchAlignment);
    SAME(multiProcessorCount, MultiProcessorCount, MultiprocessorCount);
    SAME(memoryBusWidth, GlobalMemoryBusWidth, MemoryBusWidth);
    ALIKE(EITHER(sharedMemPerMultiprocessor, maxSharedMemoryPerMultiProcessor),
          MaxSharedMemoryPerMultiprocessor);
    int per_unit = value, blocks = 0, registers = 0;
    OK(API(DeviceGetAttribute)(
        &blocks, EITHER(cudaDevAttrMaxBlocksPerMultiprocessor, hipDeviceAttributeMaxBlocksPerMultiProcessor),
        0));
    OK(API(DeviceGetAttribute)(
        &registers,
        EITHER(cudaDevAttrMaxRegistersPerMultiprocessor, hipDeviceAttributeMaxRegistersPerMultiprocessor),
        0));
    printf("shared-bytes: %zu\nshared-bytes-per-unit: %d\nmax-blocks: %d\nmax-warps: %d\nregister-file: %d\n",
           facts->sharedMemPerBlock, per_unit, blocks, facts->maxThreadsPerMultiProcessor / LANES, registers);
#ifdef __HIP__
    char name[8];
    OK(hipInit(0));
    OK(hipDeviceGet(&device, 1));
    OK(hipDeviceGetName(name, sizeof name, device));
    OK(hipDeviceComputeCapability(&value, &count, device));
    OK(hipDeviceTotalMem(&total, device));
    hipUUID ids[2];
    OK(hipDeviceGetUuid(ids, 0));
    OK(hipDeviceGetUuid(ids + 1, 1));
    CHECK(memcmp(ids, ids + 1, sizeof *ids));
    CHECK(!strcmp(name, "offcc s") && value == 9 && total == facts->totalGlobalMem);
    CHECK(!strcmp(facts->gcnArchName, "gfx90a") && facts->arch.hasWarpBallot && !facts->arch.hasSurfaceFuncs);
#else
    ALIKE(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
    ALIKE(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock);
    ALIKE(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
    ALIKE(memoryPoolsSupported, MemoryPoolsSupported);
    ALIKE(unifiedAddressing, UnifiedAddressing);
    OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    OK(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    CHECK(size == 4096);
    FAILS(MemoryAllocation, cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30));
    FAILS(UnsupportedLimit, cudaDeviceGetLimit(&size, cudaLimitDevRuntimeSyncDepth));
    CHECK(!strcmp(cudaGetErrorString(cudaErrorInvalidValue), "invalid argument"));
    OK(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 32));
    OK(cudaCtxResetPersistingL2Cache());
    OK(cudaInitDevice(1, cudaDeviceScheduleSpin, cudaInitDeviceFlagsAreValid));
    FAILS(InvalidDevice, cudaInitDevice(2, 0, 0));
    OK(cudaProfilerStart());
    OK(cudaProfilerStop());
#endif
    OK(API(RuntimeGetVersion)(&value));
    CHECK(value / EITHER(1000, 10000000) == EITHER(13, 5));
    OK(API(DriverGetVersion)(&value));
    OK(API(ChooseDevice)(&device, facts));
    OK(API(MemGetInfo)(&size, &total));
    CHECK(device == 0 && size == total && total == facts->totalGlobalMem);
    char bus[16];
    OK(API(DeviceGetPCIBusId)(bus, sizeof bus, 1));
    OK(API(DeviceGetByPCIBusId)(&device, bus + 5));
    CHECK(!strcmp(bus, "0000:01:00.0") && device == 1);
    OK(API(DeviceGetP2PAttribute)(&value, API(DevP2PAttrAccessSupported), 0, 1));
    CHECK(value == 1);
    FAILS(InvalidDevice, API(DeviceGetP2PAttribute)(&value, API(DevP2PAttrAccessSupported), 1, 1));
    unsigned flags = 0;
    OK(API(SetDeviceFlags)(API(DeviceScheduleYield)));
    OK(API(GetDeviceFlags)(&flags));
    EITHER(cudaFuncCache, hipFuncCache_t) wish;
    OK(API(DeviceSetCacheConfig)(API(FuncCachePreferL1)));
    OK(API(DeviceGetCacheConfig)(&wish));
    CHECK(flags & API(DeviceScheduleYield) && wish == API(FuncCachePreferL1));
    FAILS(InvalidDevice, API(SetDevice)(2));
    FAILS(InvalidDevice, API(GetDeviceProperties)(facts, -1));
    FAILS(InvalidValue, API(GetDeviceCount)(nullptr));
    CHECK(!strcmp(API(GetErrorName)(API(ErrorInvalidSymbol)),
                  EITHER("cudaErrorInvalidSymbol", "hipErrorInvalidSymbol")));
}

static void memory() {
    int host[64] = {1, 2, 3}, back[64] = {}, *a, *b, *pinned, *managed, *mapped;
    OK(API(Malloc)(&a, sizeof host));
    OK(API(MallocAsync)((void **)&b, sizeof host, 0));
    OK(API(Memcpy)(a, host, sizeof host, API(MemcpyHostToDevice)));
    OK(API(Memset)(a + 2, 1, sizeof *a));
    OK(API(MemcpyAsync)(b, a, sizeof host, API(MemcpyDeviceToDevice), 0));
    OK(API(MemsetAsync)(b + 3, 0xff, sizeof *b, 0));
    OK(API(Memcpy)(back, b, sizeof host, API(MemcpyDefault)));
    CHECK(back[1] == 2 && back[2] == 0x01010101 && back[3] == -1 && back[4] == 0);
    FAILS(InvalidValue, API(Memcpy)(a + 1, host, sizeof host, API(MemcpyHostToDevice)));
    FAILS(InvalidValue, API(Memcpy)(host, a, sizeof host, API(MemcpyHostToDevice)));
    FAILS(InvalidValue, API(Memcpy)(nullptr, a, 4, API(MemcpyDeviceToHost)));
    FAILS(InvalidValue, API(Memcpy)((void *)"read-only", a, 4, API(MemcpyDeviceToHost)));
    FAILS(InvalidValue, API(Memset)(host, 0, 4));
    FAILS(InvalidMemcpyDirection, API(Memcpy)(a, host, 4, (API(MemcpyKind))7));
    FAILS(MemoryAllocation, API(Malloc)(&pinned, (size_t)1 << 60));
    FAILS(InvalidValue, API(Free)(a + 1));
    FAILS(InvalidValue, API(Free)(host));
    FAILS(InvalidValue, EITHER(cudaFreeHost, hipHostFree)(a));
#ifdef __HIP__
    void *start;
    size_t size;
    OK(hipMemcpyHtoD(a, host, sizeof host));
    OK(hipMemsetD32(a + 1, 9, 2));
    OK(hipMemsetD16(a + 3, 2, 1));
    OK(hipMemsetD16Async(a + 4, 3, 1, 0));
    OK(hipMemcpyDtoD(b, a, sizeof host));
    OK(hipMemcpyDtoHAsync(back, b, sizeof host, 0));
    OK(hipMemGetAddressRange(&start, &size, a + 5));
    CHECK(back[0] == 1 && back[2] == 9 && back[3] == 2 && back[4] == 3 && start == a && size == sizeof host);
    OK(hipExtMallocWithFlags(&start, 4, hipDeviceMallocFinegrained));
    OK(hipFree(start));
#else
    void *to[] = {b, back + 9};
    const void *from[] = {host + 2, b};
    size_t sizes[] = {4, 4}, first = 0;
    cudaMemcpyAttributes order = {cudaMemcpySrcAccessOrderStream};
    OK(cudaMemcpyBatchAsync(to, from, sizes, 2, &order, &first, 1, cudaStreamPerThread));
    CHECK(back[9] == 3);
#endif
    OK(API(FreeAsync)(b, 0));
    FAILS(InvalidValue, API(Free)(b));
    OK(API(Free)(nullptr));

    unsigned flags = 0;
    OK(EITHER(cudaHostAlloc, hipHostMalloc)(&pinned, 4, 3));
    OK(API(HostGetFlags)(&flags, pinned));
    CHECK(flags == 3);
    FAILS(InvalidValue, API(HostGetFlags)(&flags, a));
    OK(EITHER(cudaFreeHost, hipHostFree)(pinned));
    OK(EITHER(cudaMallocHost, hipHostMalloc)(&pinned, 4));
    FAILS(InvalidValue, API(MallocManaged)(&managed, 0));
    OK(API(MallocManaged)(&managed, 4));
    FAILS(InvalidValue, API(HostRegister)(host, sizeof host, 0x100));
    OK(API(HostRegister)(host, sizeof host, 0));
    FAILS(HostMemoryAlreadyRegistered, API(HostRegister)(host + 1, 4, 0));
    OK(API(HostGetDevicePointer)((void **)&mapped, host, 0));
    FAILS(InvalidValue, API(HostGetDevicePointer)((void **)&b, back, 0));
    *pinned = 10;
    *managed = 20;
    EITHER(cudaMemLocation place({cudaMemLocationTypeDevice, 0}), int place = 0);
    OK(API(MemAdvise)(managed, 4, API(MemAdviseSetPreferredLocation), place));
    OK(EITHER(cudaMemPrefetchAsync(managed, 4, place, 0, 0), hipMemPrefetchAsync(managed, 4, place, 0)));
    OK(API(StreamAttachMemAsync)(0, managed, 0, API(MemAttachGlobal)));
    FAILS(InvalidValue, API(MemAdvise)(a, 4, API(MemAdviseSetReadMostly), place));
    for (int *each : {pinned, managed, mapped})
        add<<<1, 1>>>(each, 1);
    OK(API(DeviceSynchronize)());
    CHECK(*pinned == 12 && *managed == 22 && host[0] == 3);
    EITHER(cudaPointerAttributes, hipPointerAttribute_t) what;
    OK(API(PointerGetAttributes)(&what, a + 1));
    CHECK(what.EITHER(type, memoryType) == API(MemoryTypeDevice) && what.devicePointer == a + 1 &&
          !what.hostPointer);
    OK(API(PointerGetAttributes)(&what, managed));
    CHECK(EITHER(what.type == cudaMemoryTypeManaged, what.isManaged));
    OK(API(HostUnregister)(host));
    FAILS(HostMemoryNotRegistered, API(HostUnregister)(host));
    OK(EITHER(cudaFreeHost, hipHostFree)(pinned));
    OK(API(Free)(managed));
    OK(API(Free)(a));
}

static void pools_and_heap() {
    API(MemPool_t) pool, other;
    unsigned long long threshold = 1ULL << 40, back = 0;
    int *memory, reuses = 0;
    OK(API(DeviceGetDefaultMemPool)(&pool, 0));
    OK(API(DeviceGetMemPool)(&other, 1));
    OK(API(MemPoolSetAttribute)(pool, API(MemPoolAttrReleaseThreshold), &threshold));
    OK(API(MemPoolSetAttribute)(other, API(MemPoolReuseAllowOpportunistic), &reuses));
    OK(API(MemPoolGetAttribute)(pool, API(MemPoolAttrReleaseThreshold), &back));
    OK(API(MemPoolGetAttribute)(pool, API(MemPoolReuseAllowOpportunistic), &reuses));
    CHECK(back == threshold && reuses == 1);
    OK(API(MallocFromPoolAsync)((void **)&memory, 4, pool, 0));
    add<<<1, 1>>>(memory, 1);
    OK(API(FreeAsync)(memory, 0));
    OK(API(MemPoolTrimTo)(pool, 0));
    API(MemPoolProps)
    properties = {API(MemAllocationTypePinned), API(MemHandleTypeNone), {API(MemLocationTypeDevice), 0}};
    OK(API(MemPoolCreate)(&other, &properties));
    OK(API(DeviceSetMemPool)(0, other));
    FAILS(InvalidValue, API(DeviceSetMemPool)(1, other));
    for (int size : {300, 200}) {
        if (size == 200) OK(API(Free)(memory));
        OK(API(MallocAsync)((void **)&memory, size, 0));
    }
    OK(API(MemPoolGetAttribute)(other, API(MemPoolAttrUsedMemHigh), &threshold));
    OK(API(MemPoolGetAttribute)(other, API(MemPoolAttrUsedMemCurrent), &back));
    CHECK(threshold == 300 && back == 200);
    OK(API(MemPoolDestroy)(other));
    OK(API(FreeAsync)(memory, 0));
    FAILS(InvalidValue, API(MemPoolDestroy)(other));
    FAILS(InvalidValue, API(MemPoolDestroy)(pool));
    OK(API(DeviceGetMemPool)(&other, 0));
    CHECK(other == pool);
    FAILS(InvalidValue, API(MemPoolTrimTo)((API(MemPool_t)) & back, 0));
    FAILS(InvalidDevice, API(DeviceGetMemPool)(&pool, 2));

    allocate<<<1, 1>>>(9 << 20, false);
#ifndef __HIP__
    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 20 << 20));
    for (int megabytes : {9, 9, 21})
        allocate<<<1, 1>>>(megabytes << 20, megabytes == 9);
#endif
}

static void boxes() {
    char host[2][3][4] = {{"abc", "def", "ghi"}, {"jkl", "mno", "pqr"}}, back[2][3][4] = {}, *rows;
    size_t pitch;
    OK(API(MallocPitch)((void **)&rows, &pitch, 4, 3));
    OK(API(Memcpy2D)(rows, pitch, host, 4, 4, 3, API(MemcpyHostToDevice)));
    OK(API(Memset2DAsync)(rows + pitch + 1, pitch, '-', 1, 2, 0));
    OK(API(Memcpy2DAsync)(back, 4, rows, pitch, 4, 3, API(MemcpyDeviceToHost), 0));
    CHECK(pitch > 4 && !memcmp(back, "abc\0d-f\0g-i", 12));
    FAILS(InvalidPitchValue, API(Memcpy2D)(rows, pitch, host, 3, 4, 3, API(MemcpyHostToDevice)));
    FAILS(InvalidValue, API(Memset2D)(rows, pitch, 0, 4, 4));

    API(Memcpy3DParms) in = {}, out = {};
    OK(API(Malloc3D)(&in.dstPtr, {4, 3, 2}));
    OK(API(Memset3DAsync)(in.dstPtr, '.', {4, 3, 2}, 0));
    in.srcPtr = {host, 4, 4, 3};
    in.srcPos = {1, 1, 0};
    in.dstPos = {0, 1, 0};
    in.extent = {2, 2, 2};
    in.kind = API(MemcpyHostToDevice);
    OK(API(Memcpy3D)(&in));
    out.srcPtr = in.dstPtr;
    out.dstPtr = {back, 4, 4, 3};
    out.extent = {4, 3, 2};
    out.kind = API(MemcpyDeviceToHost);
    OK(API(Memcpy3DAsync)(&out, 0));
    CHECK(!memcmp(back, "....ef..hi......no..qr..", 24));
    FAILS(InvalidValue, API(Memset3D)(in.dstPtr, 0, {4, 3, 3}));
    in.srcPos.x = 3;
    FAILS(InvalidValue, API(Memcpy3D)(&in));
#ifndef __HIP__
    cudaMemcpy3DPeerParms between = {
        .srcPos = {0, 1, 1}, .srcPtr = in.dstPtr, .dstPtr = {rows, pitch, 4, 3}, .extent = {2, 1, 1}};
    OK(cudaMemcpy3DPeer(&between));
    OK(cudaMemcpy(back, rows, 4, cudaMemcpyDefault));
    CHECK(!strcmp(back[0][0], "noc"));
#endif
}

static void symbols_and_launches() {
    int value = 50, *address, blocks = 0;
    size_t size = 0;
    double half = 0.5, *out;
    OK(API(MemcpyToSymbol)(scale, &value, sizeof value, sizeof value));
    OK(API(MemcpyToSymbolAsync)(ratio, &half, sizeof half, 0, API(MemcpyHostToDevice), 0));
    OK(API(GetSymbolAddress)((void **)&address, counter));
    OK(API(GetSymbolSize)(&size, scale));
    int two = 2;
    void *arguments[] = {&address, &two};
    OK(API(LaunchKernel)((void *)add, 1, 1, arguments, 0, 0));
    OK(API(MemcpyFromSymbolAsync)(&value, counter, sizeof value, 0, API(MemcpyDeviceToHost), 0));
    CHECK(value == 107 && size == 16);
    FAILS(InvalidValue, API(MemcpyToSymbol)(scale, &value, 4, 13));
    FAILS(InvalidSymbol, API(MemcpyToSymbol)(two, &value, 4));
    FAILS(InvalidDeviceFunction, API(LaunchKernel)((void *)boxes, 1, 1, arguments, 0, 0));
    FAILS(InvalidValue, API(LaunchKernel)((void *)add, 1, 1, nullptr, 0, 0));

    OK(API(MallocManaged)(&out, sizeof *out));
    take<<<1, 1>>>(1, Wide{20, {0, 0, 0, 0, 300}}, 4000, out);
    OK(API(DeviceSynchronize)());
    CHECK(*out == 4321.5);
    *(unsigned *)out = 0;
    count_places<<<dim3(1, 2, 3), dim3(1, 2, 2)>>>((unsigned *)out);
    OK(API(DeviceSynchronize)());
    CHECK(*(unsigned *)out == 24 + 12 + 120 + 2400);

#define REFUSED(error, ...) FAILS(error, (__VA_ARGS__, API(PeekAtLastError)()))
    REFUSED(InvalidConfiguration, narrow<<<1, 1025>>>());
    REFUSED(InvalidConfiguration, narrow<<<0, 1>>>());
    REFUSED(InvalidConfiguration, narrow<<<dim3(1, 65536), 1>>>());
    REFUSED(InvalidValue, narrow<<<1, 65>>>());
    REFUSED(InvalidValue, use_shared<<<1, 1, 100000>>>(address, 0));
    FAILS(CooperativeLaunchTooLarge, API(LaunchCooperativeKernel)((void *)narrow, 10000, 1, nullptr, 0, 0));

    API(FuncAttributes) attributes;
    const int most = EITHER(200000, 60000);
    OK(API(FuncSetAttribute)((void *)use_shared, API(FuncAttributeMaxDynamicSharedMemorySize), most));
    FAILS(InvalidValue,
          API(FuncSetAttribute)((void *)use_shared, API(FuncAttributeMaxDynamicSharedMemorySize), 1 << 20));
    OK(API(FuncSetCacheConfig)((void *)use_shared, API(FuncCachePreferShared)));
    OK(API(FuncGetAttributes)(&attributes, (void *)use_shared));
    CHECK(attributes.sharedSizeBytes == 1024 && attributes.maxDynamicSharedSizeBytes == most);
    use_shared<<<1, 1, most>>>(address, most / 8 * 2 - 2);
    OK(API(Memcpy)(&value, address, sizeof value, API(MemcpyDeviceToHost)));
    OK(API(FuncGetAttributes)(&attributes, (void *)narrow));
    CHECK(value == 10 && attributes.maxThreadsPerBlock == 64);
    OK(API(OccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, add, 256, 0));
    OK(API(OccupancyMaxActiveBlocksPerMultiprocessor)(&value, use_shared, 64, 30000));
    CHECK(blocks == 8 && value == EITHER(7, 2));
    OK(API(OccupancyMaxPotentialBlockSize)(&blocks, &value, add));
    CHECK(blocks == 16 && value == 1024);
#ifndef __HIP__
    const char *name;
    OK(cudaFuncGetName(&name, narrow));
    OK(cudaOccupancyAvailableDynamicSMemPerBlock(&size, use_shared, 2, 64));
    CHECK(!strcmp(name, "_Z6narrowv") && size == 233472 / 2 - 2048);
    size_t offset;
    OK(cudaFuncGetParamInfo((void *)take, 1, &offset, &size));
    CHECK(offset == 32 && size == sizeof(Wide));
    cudaLaunchAttribute attribute = {cudaLaunchAttributePriority};
    cudaLaunchConfig_t configuration = {1, 1, 0, 0, &attribute, 1};
    OK(cudaLaunchKernelEx(&configuration, add, address, 1));
    OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    CHECK(value == 60);
    attribute.id = cudaLaunchAttributeClusterDimension;
    FAILS(NotSupported, cudaLaunchKernelEx(&configuration, add, address, 1));
#endif
}

static void streams() {
    API(Stream_t) stream, other;
    API(Event_t) start, end, untimed;
    int least, greatest, priority, calls = 0;
    unsigned flags;
    float milliseconds = -1;
    OK(API(DeviceGetStreamPriorityRange)(&least, &greatest));
    OK(API(StreamCreateWithPriority)(&stream, API(StreamNonBlocking), greatest - 1));
    OK(API(StreamCreateWithFlags)(&other, 0));
    OK(API(StreamGetFlags)(stream, &flags));
    OK(API(StreamGetPriority)(stream, &priority));
    CHECK(flags == API(StreamNonBlocking) && priority == greatest && greatest < least);
    OK(API(EventCreate)(&start));
    OK(API(EventCreate)(&end));
    OK(API(EventCreateWithFlags)(&untimed, API(EventDisableTiming)));
    OK(API(EventRecord)(start, stream));
    FAILS(InvalidResourceHandle, API(EventElapsedTime)(&milliseconds, start, end));
    narrow<<<4, 64, 0, stream>>>();
    OK(API(LaunchHostFunc)(stream, [](void *count) { *(int *)count += 1; }, &calls));
    OK(API(StreamAddCallback)(
        stream, [](API(Stream_t), API(Error_t) error, void *count) { *(int *)count *= 10 + error; }, &calls,
        0));
    OK(API(EventRecord)(untimed, stream));
    OK(API(StreamWaitEvent)(other, untimed, 0));
    OK(API(EventRecord)(end, other));
    OK(API(EventSynchronize)(end));
    OK(API(EventQuery)(end));
    OK(API(StreamSynchronize)(API(StreamPerThread)));
    OK(API(StreamQuery)(stream));
    OK(API(EventElapsedTime)(&milliseconds, start, end));
    CHECK(calls == 10 && milliseconds > 0);
    FAILS(InvalidResourceHandle, API(EventElapsedTime)(&milliseconds, start, untimed));
    FAILS(InvalidValue, API(StreamWaitEvent)(other, untimed, 77));
    FAILS(InvalidValue, API(EventCreateWithFlags)(&untimed, API(EventInterprocess)));
#ifdef __HIP__
    OK(hipExtLaunchKernel((void *)narrow, 1, 1, nullptr, 0, stream, end, start, 0));
    OK(hipEventElapsedTime(&milliseconds, end, start));
    CHECK(milliseconds > 0);
#else
    unsigned long long ids[2];
    OK(cudaStreamGetId(stream, ids));
    OK(cudaStreamGetId(other, ids + 1));
    CHECK(ids[0] != ids[1]);
#endif
    OK(API(StreamDestroy)(stream));
    OK(API(EventDestroy)(start));
    FAILS(InvalidResourceHandle, API(StreamDestroy)(stream));
    FAILS(InvalidResourceHandle, API(EventRecord)(start, other));
    FAILS(InvalidResourceHandle, API(MemsetAsync)(nullptr, 0, 0, stream));
    REFUSED(InvalidResourceHandle, narrow<<<1, 1, 0, stream>>>());
}

static void second_device() {
    int *near, *far, value = 5, can = 0;
    API(Stream_t) stream;
    OK(API(Malloc)(&near, sizeof value));
    OK(API(Memcpy)(near, &value, sizeof value, API(MemcpyHostToDevice)));
    everywhere[0] += 9;
    add_managed<<<1, 1>>>();
    OK(API(DeviceSynchronize)());
    API(Event_t) events[2];
    for (int device : {0, 1}) {
        OK(API(SetDevice)(device));
        OK(API(EventCreate)(events + device));
        OK(API(EventRecord)(events[device], 0));
    }
    float milliseconds;
    FAILS(InvalidResourceHandle, API(EventElapsedTime)(&milliseconds, events[0], events[1]));
    add_managed<<<1, 1>>>();
    OK(API(MemcpyFromSymbol)(&can, everywhere, sizeof can, sizeof can));
    CHECK(can == 2 && everywhere[2] == 83);
    OK(API(StreamCreate)(&stream));
    OK(API(Malloc)(&far, sizeof value));
    OK(API(DeviceCanAccessPeer)(&can, 1, 0));
    OK(API(DeviceEnablePeerAccess)(0, 0));
    FAILS(PeerAccessAlreadyEnabled, API(DeviceEnablePeerAccess)(0, 0));
    add<<<1, 1>>>(near, 1); // with this device's own `scale`
    OK(API(DeviceDisablePeerAccess)(0));
    FAILS(PeerAccessNotEnabled, API(DeviceDisablePeerAccess)(0));
    OK(API(MemcpyPeerAsync)(far, 1, near, 0, sizeof value, stream));
    OK(API(Memcpy)(&value, far, sizeof value, API(MemcpyDeviceToHost)));
    CHECK(can && value == 7);

    OK(API(MemcpyToSymbol)(counter, &can, sizeof can));
    OK(API(DeviceReset)());
    FAILS(InvalidValue, API(Free)(far));
    FAILS(InvalidResourceHandle, API(StreamQuery)(stream));
    OK(API(MemcpyFromSymbol)(&value, counter, sizeof value));
    CHECK(value == 7);
    OK(API(SetDevice)(0));
    OK(API(Free)(near));
}

int main() {
    devices();
    memory();
    pools_and_heap();
    boxes();
    symbols_and_launches();
    streams();
    second_device();
    return finish();
}
