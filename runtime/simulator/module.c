#include "runtime/simulator/module.h"

#include "runtime/simulator/failure.h"
#include "runtime/simulator/launch.h"
#include "runtime/simulator/load.h"

#include <elf.h>
#include <link.h>
#include <stdlib.h>

struct module {
    void *library;
};

static void run_once(const struct sim_kernel *kernel) {
    if (kernel) launch_run(&(struct launch){.kernel = kernel, .teams = {1, 1, 1}, .threads = {1, 1, 1}});
}

struct module *module_load(const void *image) {
    Elf64_Ehdr header;
    memcpy(&header, image, sizeof header);
    if (header.e_type != ET_DYN)
        sim_fail("this program holds code for both a simulator and a real GPU; build all of it for one");

    /* The driver is not told an image's size, but the linker puts the section headers last. */
    size_t size = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    header.e_ident[EI_OSABI] = ELFOSABI_NONE;
    header.e_ident[EI_ABIVERSION] = 0;
    header.e_machine = EM_X86_64;
    header.e_flags = 0;
    char *bytes = sim_allocate(size);
    memcpy(bytes, image, size);
    memcpy(bytes, &header, sizeof header);

    struct module *module = sim_allocate(sizeof *module);
    const char *problem;
    module->library = load_from_memory("offcc device code", bytes, size, RTLD_LOCAL, &problem);
    if (!module->library) sim_fail("cannot load device code: %s", problem);
    free(bytes);
    run_once(module_kernel(module, SIM_CONSTRUCTORS));
    return module;
}

/* The library stays: this happens as the program or one of its libraries ends, inside the dynamic loader. */
void module_unload(struct module *module) {
    run_once(module_kernel(module, SIM_DESTRUCTORS));
    free(module);
}

const struct sim_kernel *module_kernel(const struct module *module, const char *name) {
    size_t size = strlen(name) + sizeof SIM_KERNEL_SUFFIX;
    char *symbol = sim_allocate(size);
    (void)snprintf(symbol, size, "%s" SIM_KERNEL_SUFFIX, name);
    const struct sim_kernel *kernel = dlsym(module->library, symbol);
    free(symbol);
    return kernel;
}

void *module_variable(const struct module *module, const char *name, size_t *size) {
    void *address = dlsym(module->library, name);
    Dl_info place;
    const Elf64_Sym *symbol = NULL;
    if (!address || !dladdr1(address, &place, (void **)&symbol, RTLD_DL_SYMENT)) return NULL;
    *size = symbol ? symbol->st_size : 0;
    return address;
}
