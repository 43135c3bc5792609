# `make all` builds an install prefix under build/. Each folder's part.mk adds its own rules.

LLVM_CONFIG ?= llvm-config-22
LLVM_BINDIR := $(shell $(LLVM_CONFIG) --bindir 2>/dev/null)
LLVM_LIBDIR := $(LLVM_BINDIR:%/bin=%/lib)
LLVM_INCLUDEDIR := $(LLVM_BINDIR:%/bin=%/include)

BUILD ?= build
OBJ := $(BUILD)/obj
LIB := $(BUILD)/lib/offcc

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion $(if $(WERROR),-Werror)
SOURCE_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. $(WARNINGS)

objects_of = $(patsubst %.c,$(OBJ)/%.o,$(wildcard $(1)))
CONFIG_OBJECTS := $(call objects_of,config/*.c config/base/*.c)

.PHONY: all clean
.DELETE_ON_ERROR:
all:

$(OBJ)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(PART_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

include $(wildcard */part.mk runtime/*/part.mk)
-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)

clean:
	rm -rf $(BUILD)
