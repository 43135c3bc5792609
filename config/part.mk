# The built-in profiles, and the libraries that $(CONFIG_OBJECTS) need.

CONFIG_LIBS := -lyaml

all: $(patsubst %,$(LIB)/%,$(wildcard profiles/*.yaml))
$(LIB)/profiles/%.yaml: profiles/%.yaml
	@mkdir -p $(@D)
	@cp $< $@
