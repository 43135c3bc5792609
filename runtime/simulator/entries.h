/* The calls of CUDA's and HIP's runtimes that the simulator has. Each row has a name, and the function in
   api/ that serves it. A function ignores the arguments beyond those that it takes. The passes refuse any
   other call, and stubs.c gives a program a way to each of these. */
#ifndef OFFCC_SIMULATOR_ENTRIES_H
#define OFFCC_SIMULATOR_ENTRIES_H

// clang-format off
/* Those whose names and parameters differ only in `api`, which is "cuda" or "hip". */
#define SIM_COMMON_ENTRIES(X, api)                                                                           \
    X("__" api "PopCallConfiguration", runtime_pop_configuration)                                            \
    X("__" api "PushCallConfiguration", runtime_push_configuration)                                          \
    X("__" api "RegisterFatBinary", runtime_register_binary)                                                 \
    X("__" api "RegisterFunction", runtime_register_kernel)                                                  \
    X("__" api "RegisterVar", runtime_register_variable)                                                     \
    X("__" api "UnregisterFatBinary", runtime_unregister_binary)                                             \
    X(api "ChooseDevice", runtime_choose_device)                                                             \
    X(api "DeviceCanAccessPeer", runtime_can_access_peer)                                                    \
    X(api "DeviceDisablePeerAccess", runtime_disable_peer)                                                   \
    X(api "DeviceEnablePeerAccess", runtime_enable_peer)                                                     \
    X(api "DeviceGetByPCIBusId", runtime_find_by_bus_id)                                                     \
    X(api "DeviceGetCacheConfig", runtime_get_cache_wish)                                                    \
    X(api "DeviceGetDefaultMemPool", runtime_get_default_pool)                                               \
    X(api "DeviceGetLimit", runtime_get_limit)                                                               \
    X(api "DeviceGetMemPool", runtime_get_pool)                                                              \
    X(api "DeviceGetPCIBusId", runtime_get_bus_id)                                                           \
    X(api "DeviceGetSharedMemConfig", runtime_get_bank_size)                                                 \
    X(api "DeviceGetStreamPriorityRange", runtime_get_priorities)                                            \
    X(api "DeviceReset", runtime_reset_device)                                                               \
    X(api "DeviceSetCacheConfig", runtime_set_cache_wish)                                                    \
    X(api "DeviceSetLimit", runtime_set_limit)                                                               \
    X(api "DeviceSetMemPool", runtime_choose_pool)                                                           \
    X(api "DeviceSetSharedMemConfig", runtime_set_bank_size)                                                 \
    X(api "DeviceSynchronize", runtime_has_nothing_to_do)                                                    \
    X(api "EventCreate", runtime_create_plain_event)                                                         \
    X(api "EventCreateWithFlags", runtime_create_event)                                                      \
    X(api "EventDestroy", runtime_destroy_event)                                                             \
    X(api "EventElapsedTime", runtime_time_between)                                                          \
    X(api "EventQuery", runtime_check_event)                                                                 \
    X(api "EventRecord", runtime_record_event)                                                               \
    X(api "EventSynchronize", runtime_check_event)                                                           \
    X(api "FreeAsync", runtime_free_in)                                                                      \
    X(api "FreeHost", runtime_free_pinned)                                                                   \
    X(api "FuncSetAttribute", runtime_set_kernel_attribute)                                                  \
    X(api "FuncSetCacheConfig", runtime_hint_at_kernel)                                                      \
    X(api "FuncSetSharedMemConfig", runtime_hint_at_kernel)                                                  \
    X(api "GetDevice", runtime_get_device)                                                                   \
    X(api "GetDeviceCount", runtime_count_devices)                                                           \
    X(api "GetDeviceFlags", runtime_get_device_flags)                                                        \
    X(api "GetLastError", runtime_take_error)                                                                \
    X(api "GetSymbolAddress", runtime_get_symbol_address)                                                    \
    X(api "GetSymbolSize", runtime_get_symbol_size)                                                          \
    X(api "HostAlloc", runtime_allocate_pinned_with)                                                         \
    X(api "HostGetDevicePointer", runtime_get_device_pointer)                                                \
    X(api "HostGetFlags", runtime_get_pinned_flags)                                                          \
    X(api "HostRegister", runtime_register_memory)                                                           \
    X(api "HostUnregister", runtime_unregister_memory)                                                       \
    X(api "LaunchHostFunc", runtime_call_function)                                                           \
    X(api "LaunchKernel", runtime_launch)                                                                    \
    X(api "Malloc", runtime_allocate)                                                                        \
    X(api "Malloc3D", runtime_allocate_box)                                                                  \
    X(api "MallocAsync", runtime_allocate_in)                                                                \
    X(api "MallocFromPoolAsync", runtime_allocate_from)                                                      \
    X(api "MallocHost", runtime_allocate_pinned)                                                             \
    X(api "MallocManaged", runtime_allocate_managed)                                                         \
    X(api "MallocPitch", runtime_allocate_rows)                                                              \
    X(api "MemGetInfo", runtime_get_memory_sizes)                                                            \
    X(api "MemPoolCreate", runtime_create_pool)                                                              \
    X(api "MemPoolDestroy", runtime_destroy_pool)                                                            \
    X(api "MemPoolGetAttribute", runtime_get_pool_attribute)                                                 \
    X(api "MemPoolSetAttribute", runtime_set_pool_attribute)                                                 \
    X(api "MemPoolTrimTo", runtime_trim_pool)                                                                \
    X(api "Memcpy", runtime_copy)                                                                            \
    X(api "Memcpy2D", runtime_copy_rows)                                                                     \
    X(api "Memcpy2DAsync", runtime_copy_rows_in)                                                             \
    X(api "Memcpy3D", runtime_copy_box)                                                                      \
    X(api "Memcpy3DAsync", runtime_copy_box_in)                                                              \
    X(api "MemcpyAsync", runtime_copy_in)                                                                    \
    X(api "MemcpyFromSymbol", runtime_copy_from_symbol)                                                      \
    X(api "MemcpyFromSymbolAsync", runtime_copy_from_symbol_in)                                              \
    X(api "MemcpyPeer", runtime_copy_between)                                                                \
    X(api "MemcpyPeerAsync", runtime_copy_between_in)                                                        \
    X(api "MemcpyToSymbol", runtime_copy_to_symbol)                                                          \
    X(api "MemcpyToSymbolAsync", runtime_copy_to_symbol_in)                                                  \
    X(api "Memset", runtime_set)                                                                             \
    X(api "Memset2D", runtime_set_rows)                                                                      \
    X(api "Memset2DAsync", runtime_set_rows_in)                                                              \
    X(api "Memset3D", runtime_set_box)                                                                       \
    X(api "Memset3DAsync", runtime_set_box_in)                                                               \
    X(api "MemsetAsync", runtime_set_in)                                                                     \
    X(api "OccupancyMaxActiveBlocksPerMultiprocessor", runtime_get_occupancy)                                \
    X(api "OccupancyMaxActiveBlocksPerMultiprocessorWithFlags", runtime_get_occupancy)                       \
    X(api "PeekAtLastError", runtime_peek_at_error)                                                          \
    X(api "ProfilerStart", runtime_has_nothing_to_do)                                                        \
    X(api "ProfilerStop", runtime_has_nothing_to_do)                                                         \
    X(api "SetDevice", runtime_set_device)                                                                   \
    X(api "SetDeviceFlags", runtime_set_device_flags)                                                        \
    X(api "StreamAddCallback", runtime_call_back)                                                            \
    X(api "StreamAttachMemAsync", runtime_attach_memory)                                                     \
    X(api "StreamCreate", runtime_create_plain_stream)                                                       \
    X(api "StreamCreateWithFlags", runtime_create_flagged_stream)                                            \
    X(api "StreamCreateWithPriority", runtime_create_stream)                                                 \
    X(api "StreamDestroy", runtime_destroy_stream)                                                           \
    X(api "StreamGetFlags", runtime_get_stream_flags)                                                        \
    X(api "StreamGetPriority", runtime_get_stream_priority)                                                  \
    X(api "StreamIsCapturing", runtime_is_capturing)                                                         \
    X(api "StreamQuery", runtime_check_stream)                                                               \
    X(api "StreamSynchronize", runtime_check_stream)                                                         \
    X(api "StreamWaitEvent", runtime_wait_for_event)

/* As of CUDA 13. */
#define SIM_CUDA_ENTRIES(X)                                                                                  \
    SIM_COMMON_ENTRIES(X, "cuda")                                                                            \
    X("__cudaInitModule", is_module_ready)                                                                   \
    X("__cudaRegisterFatBinaryEnd", runtime_has_nothing_to_do)                                               \
    X("__cudaRegisterManagedVar", register_managed)                                                          \
    X("cudaCtxResetPersistingL2Cache", runtime_has_nothing_to_do)                                            \
    X("cudaDeviceGetAttribute", get_attribute)                                                               \
    X("cudaDeviceGetP2PAttribute", get_link_attribute)                                                       \
    X("cudaDriverGetVersion", get_version)                                                                   \
    X("cudaEventRecordWithFlags", runtime_record_event)                                                      \
    X("cudaFree", runtime_free)                                                                              \
    X("cudaFuncGetAttributes", get_kernel_attributes)                                                        \
    X("cudaFuncGetName", get_kernel_name)                                                                    \
    X("cudaFuncGetParamInfo", get_parameter)                                                                 \
    X("cudaGetDeviceProperties", get_properties)                                                             \
    X("cudaGetErrorName", get_error_name)                                                                    \
    X("cudaGetErrorString", get_error_text)                                                                  \
    X("cudaInitDevice", initialize_device)                                                                   \
    X("cudaLaunchCooperativeKernel", runtime_launch_together)                                                \
    X("cudaLaunchKernelExC", launch_configured)                                                              \
    X("cudaMemAdvise", advise)                                                                               \
    X("cudaMemPrefetchAsync", prefetch)                                                                      \
    X("cudaMemcpy3DPeer", copy_box_between)                                                                  \
    X("cudaMemcpy3DPeerAsync", copy_box_between_in)                                                          \
    X("cudaMemcpyBatchAsync", copy_batch)                                                                    \
    X("cudaOccupancyAvailableDynamicSMemPerBlock", get_spare_shared_bytes)                                   \
    X("cudaPointerGetAttributes", get_pointer_attributes)                                                    \
    X("cudaRuntimeGetVersion", get_version)                                                                  \
    X("cudaStreamGetDevice", runtime_get_stream_device)                                                      \
    X("cudaStreamGetId", runtime_get_stream_id)

/* As of HIP 5. */
#define SIM_HIP_ENTRIES(X)                                                                                   \
    SIM_COMMON_ENTRIES(X, "hip")                                                                             \
    X("__hipRegisterManagedVar", register_managed)                                                           \
    X("hipDeviceComputeCapability", get_capability)                                                          \
    X("hipDeviceGet", get_device)                                                                            \
    X("hipDeviceGetAttribute", get_attribute)                                                                \
    X("hipDeviceGetName", get_name)                                                                          \
    X("hipDeviceGetP2PAttribute", runtime_get_link_attribute)                                                \
    X("hipDeviceGetUuid", get_uuid)                                                                          \
    X("hipDeviceTotalMem", get_total_memory)                                                                 \
    X("hipDriverGetVersion", get_version)                                                                    \
    X("hipExtLaunchKernel", launch_between)                                                                  \
    X("hipExtMallocWithFlags", allocate_with)                                                                \
    X("hipFree", free_any)                                                                                   \
    X("hipFuncGetAttributes", get_kernel_attributes)                                                         \
    X("hipGetDeviceProperties", get_properties)                                                              \
    X("hipGetErrorName", get_error_name)                                                                     \
    X("hipGetErrorString", get_error_name)                                                                   \
    X("hipHostFree", runtime_free_pinned)                                                                    \
    X("hipHostMalloc", runtime_allocate_pinned_with)                                                         \
    X("hipInit", initialize)                                                                                 \
    X("hipLaunchCooperativeKernel", launch_together)                                                         \
    X("hipMemAdvise", runtime_advise)                                                                        \
    X("hipMemGetAddressRange", get_address_range)                                                            \
    X("hipMemPrefetchAsync", runtime_prefetch)                                                               \
    X("hipMemcpyDtoD", copy_within)                                                                          \
    X("hipMemcpyDtoDAsync", copy_within_in)                                                                  \
    X("hipMemcpyDtoH", copy_out)                                                                             \
    X("hipMemcpyDtoHAsync", copy_out_in)                                                                     \
    X("hipMemcpyHtoD", copy_into)                                                                            \
    X("hipMemcpyHtoDAsync", copy_into_in)                                                                    \
    X("hipMemcpyWithStream", runtime_copy_in)                                                                \
    X("hipMemsetD16", set_shorts)                                                                            \
    X("hipMemsetD16Async", set_shorts_in)                                                                    \
    X("hipMemsetD32", set_words)                                                                             \
    X("hipMemsetD32Async", set_words_in)                                                                     \
    X("hipMemsetD8", runtime_set)                                                                            \
    X("hipMemsetD8Async", runtime_set_in)                                                                    \
    X("hipOccupancyMaxPotentialBlockSize", get_best_block_size)                                              \
    X("hipPointerGetAttributes", get_pointer_attributes)                                                     \
    X("hipRuntimeGetVersion", get_version)
// clang-format on

/* The library has a table of these for each API, which ends in one with no name. */
struct sim_entry {
    const char *name;
    void (*function)(void);
};

#define SIM_ENTRY_ROW(name, function) {name, (void (*)(void))(function)},

#endif
