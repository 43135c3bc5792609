# make -f plain.mk, from any folder. Not named Makefile, which configure and CMake would write over.
VPATH := $(dir $(lastword $(MAKEFILE_LIST)))
CFLAGS ?= -O2

squares: squares.o libfill.a libsum.so
	$(CC) $(LDFLAGS) squares.o -L. -lfill -lsum '-Wl,-rpath,$$ORIGIN' -o $@

libfill.a: fill.o
	$(AR) rcs $@ $^

libsum.so: sum.o
	$(CC) $(LDFLAGS) -shared $^ -o $@

%.o: %.c
	$(CC) $(CFLAGS) -fPIC -MMD -MP -c $< -o $@

-include $(wildcard *.d)
