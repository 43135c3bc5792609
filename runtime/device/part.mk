# The device runtime, as one bitcode library for each vendor and each simulator.

DEVICE_PARTS := $(patsubst runtime/device/%.c,%,$(wildcard runtime/device/*.c runtime/device/simulator/*.c))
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

# Takes a folder of runtime/, a kind, the sources' names with no extension, and any more flags.
define bitcode_rules
$(OBJ)/$(1)-$(2)/%.bc: runtime/$(1)/%.c
	@mkdir -p $$(@D)
	$(LLVM_BINDIR)/clang $(SOURCE_FLAGS) $(DEVICE_FLAGS) $(DEVICE_FLAGS_$(2)) $(DEVICE_CODE_FLAGS) $(4) \
	    -MMD -MP -c $$< -o $$@

all: $(LIB)/$(1)/$(2).bc
$(LIB)/$(1)/$(2).bc: $(3:%=$(OBJ)/$(1)-$(2)/%.bc)
	@mkdir -p $$(@D)
	$(LLVM_BINDIR)/llvm-link $$^ -o $(OBJ)/$(1)-$(2).bc
	$(LLVM_BINDIR)/opt '-passes=$(DEVICE_CLEANUP)' $(OBJ)/$(1)-$(2).bc -o $$@
endef
$(foreach kind,$(DEVICE_KINDS),$(eval $(call bitcode_rules,device,$(kind),$(DEVICE_PARTS))))

DEVICE_TIDY_CHECKS := --checks=-misc-unused-parameters,-misc-use-internal-linkage
tidy/runtime/device/%: TIDY_FLAGS += $(DEVICE_FLAGS) $(DEVICE_FLAGS_amd)
tidy/runtime/device/%: TIDY_CHECKS := $(DEVICE_TIDY_CHECKS)
tidy/runtime/device/simulator/%: TIDY_FLAGS += -DOFFCC_SIMULATOR
