# liboffcc.a: what offcc links into a program that has device code.

HOST_RUNTIME_OBJECTS := $(call objects_of,runtime/host/*.c)
$(HOST_RUNTIME_OBJECTS): PART_FLAGS += -fPIC -fvisibility=hidden

all: $(LIB)/liboffcc.a
$(LIB)/liboffcc.a: $(HOST_RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcsD $@ $^
