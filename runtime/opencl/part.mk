# The OpenCL builtins that the vendors' libraries lack or get wrong, built as the device runtime is. ROCm's own collectives
# use lane operations that the simulator cannot run.

OPENCL_PARTS_nvidia := atomics barriers collectives conversions half_data half_math libclc native_math normalize \
    spaces work_items
OPENCL_PARTS_amd := conversions normalize rocm
OPENCL_PARTS_sim := $(OPENCL_PARTS_nvidia:work_items=ranges)
OPENCL_PARTS_sim64 := barriers collectives $(OPENCL_PARTS_amd)

HALF_FLAGS := -Xclang -fnative-half-type -Xclang -fnative-half-arguments-and-returns

$(foreach kind,$(DEVICE_KINDS),$(eval $(call bitcode_rules,opencl,$(kind),$(OPENCL_PARTS_$(kind)),$(HALF_FLAGS))))

tidy/runtime/opencl/%: TIDY_FLAGS += $(DEVICE_FLAGS) $(DEVICE_FLAGS_nvidia) $(HALF_FLAGS)
tidy/runtime/opencl/ranges.c: TIDY_FLAGS += -DOFFCC_SIMULATOR
tidy/runtime/opencl/%: TIDY_CHECKS := $(DEVICE_TIDY_CHECKS)
