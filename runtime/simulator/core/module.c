#include "runtime/simulator/core/module.h"

#include "runtime/load.h"
#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/base/regions.h"
#include "runtime/simulator/checks/bounds.h"
#include "runtime/simulator/events/events.h"

#include <elf.h>
#include <link.h>
#include <stdlib.h>

struct module {
    void *library;
    int device;
    struct function *_Atomic functions;
};

static void run_once(const struct function *function) {
    if (!function) return;
    launch_run(&(struct launch){.kernel = function->kernel,
                                .device = function->device,
                                .about.title = function->about.title,
                                .teams = {1, 1, 1},
                                .threads = {1, 1, 1}});
}

/* The image's variables and constants are its device's memory. */
static void add_segments(void *library, const char *bytes, const Elf64_Ehdr *header, int device) {
    const struct link_map *loaded;
    if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded) != 0)
        sim_fail("cannot find device code: %s", dlerror());
    for (size_t i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        memcpy(&segment, bytes + header->e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_type == PT_LOAD && segment.p_memsz)
            regions_add((struct region){.kind = REGION_IMAGE,
                                        .device = device,
                                        .span = {loaded->l_addr + segment.p_vaddr, segment.p_memsz}});
    }
}

struct module *module_load(const void *image, int device) {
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
    module->device = device;
    const char *problem;
    module->library = load_from_memory("offcc device code", bytes, size, RTLD_LOCAL, &problem);
    if (!module->library) sim_fail("cannot load device code: %s", problem);
    add_segments(module->library, bytes, &header, device);
    free(bytes);
    if (dlsym(module->library, SIM_UNIFIED_MEMORY)) bounds_allow_host_memory();
    run_once(module_function(module, SIM_CONSTRUCTORS));
    return module;
}

/* The library stays: this happens as the program or one of its libraries ends, inside the dynamic loader. */
void module_unload(struct module *module) {
    run_once(module_function(module, SIM_DESTRUCTORS));
    for (struct function *each = module->functions, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    free(module);
}

static const void *find_symbol(const struct module *module, const char *name, const char *suffix) {
    char *symbol = sim_format("%s%s", name, suffix);
    const void *address = dlsym(module->library, symbol);
    free(symbol);
    return address;
}

const struct function *module_function(struct module *module, const char *name) {
    const struct sim_kernel *kernel = find_symbol(module, name, SIM_KERNEL_SUFFIX);
    if (!kernel) return NULL;
    const struct sim_about *about = find_symbol(module, name, SIM_ABOUT_SUFFIX);
    struct function *function = sim_allocate(sizeof *function);
    *function =
        (struct function){kernel, module->device, about ? *about : (struct sim_about){.title = kernel->name},
                          find_symbol(module, name, SIM_OUTPUTS_SUFFIX), NULL};
    EVENTS_TELL_ALL(loaded, &function->about);
    function->next = atomic_exchange(&module->functions, function);
    return function;
}

void *module_variable(const struct module *module, const char *name, size_t *size) {
    void *address = dlsym(module->library, name);
    Dl_info place;
    const Elf64_Sym *symbol = NULL;
    if (!address || !dladdr1(address, &place, (void **)&symbol, RTLD_DL_SYMENT)) return NULL;
    *size = symbol ? symbol->st_size : 0;
    return address;
}
