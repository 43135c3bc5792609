# The device runtime, as one bitcode library for each vendor and each simulator.

DEVICE_SOURCES := $(wildcard runtime/device/*.c)
DEVICE_KINDS := nvidia amd sim sim64

# No chip is named for AMD, and the oldest for NVIDIA: linked functions take after the user's.
DEVICE_FLAGS_nvidia := --target=nvptx64-nvidia-cuda -march=sm_75 --cuda-feature=+ptx70
DEVICE_FLAGS_amd := --target=amdgcn-amd-amdhsa -Xclang -mcode-object-version=none
DEVICE_FLAGS_sim := $(DEVICE_FLAGS_nvidia) -DOFFCC_SIMULATOR
DEVICE_FLAGS_sim64 := $(DEVICE_FLAGS_amd) -DOFFCC_SIMULATOR
DEVICE_FLAGS := -ffreestanding -nogpulib -Wno-unused-parameter

# The `context` pass adds a parameter and accesses through it, so nothing may be inferred about a function
# yet. clang's own calls pass undefined values for arguments that are not used.
DEVICE_CODE_FLAGS := -O2 -emit-llvm -Xclang -disable-llvm-passes -Xclang -no-enable-noundef-analysis \
    -fno-strict-aliasing -fno-ident
DEVICE_CLEANUP := always-inline,function(sroa,early-cse,simplifycfg),globaldce

define device_rules
$(OBJ)/$(1)/%.bc: runtime/device/%.c
	@mkdir -p $$(@D)
	$(LLVM_BINDIR)/clang $(SOURCE_FLAGS) $(DEVICE_FLAGS) $(DEVICE_FLAGS_$(1)) $(DEVICE_CODE_FLAGS) \
	    -MMD -MP -c $$< -o $$@

all: $(LIB)/device/$(1).bc
$(LIB)/device/$(1).bc: $(DEVICE_SOURCES:runtime/device/%.c=$(OBJ)/$(1)/%.bc)
	@mkdir -p $$(@D)
	$(LLVM_BINDIR)/llvm-link $$^ -o $(OBJ)/$(1).bc
	$(LLVM_BINDIR)/opt '-passes=$(DEVICE_CLEANUP)' $(OBJ)/$(1).bc -o $$@
endef
$(foreach kind,$(DEVICE_KINDS),$(eval $(call device_rules,$(kind))))

tidy/runtime/device/%: TIDY_FLAGS += $(DEVICE_FLAGS) $(DEVICE_FLAGS_amd)
tidy/runtime/device/%: TIDY_CHECKS := --checks=-misc-unused-parameters,-misc-use-internal-linkage
tidy/runtime/device/math_simulator.c: TIDY_FLAGS += -DOFFCC_SIMULATOR
