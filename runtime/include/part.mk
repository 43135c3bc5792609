# Headers that offcc adds to users' compilations.

all: $(patsubst runtime/%,$(LIB)/%,$(wildcard runtime/include/*.h runtime/include/*/*.h))
$(LIB)/include/%.h: runtime/include/%.h
	install -D -m 644 $< $@
