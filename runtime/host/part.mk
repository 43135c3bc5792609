# liboffcc.a: what offcc links into a program that has device code.

HOST_RUNTIME_OBJECTS := $(call objects_of,runtime/host/*.c)
$(HOST_RUNTIME_OBJECTS): PART_FLAGS += -fPIC -fvisibility=hidden

all: $(LIB)/liboffcc.a
$(LIB)/liboffcc.a: $(HOST_RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcsD $@ $^

all: $(LIB)/libomptarget.stub
$(LIB)/libomptarget.stub: $(LLVM_LIBDIR)/libomptarget.so runtime/host/link-stub
	@mkdir -p $(@D)
	CC="$(CC)" runtime/host/link-stub $< $@
