/* nvcc's options. Unlike clang's, its -O, -g and -Xcompiler are for the host alone. */
#include "config/base/text.h"
#include "config/base/words.h"
#include "driver/options/spellings/compilers.h"
#include "driver/options/spellings/gpus.h"
#include "passes/formats/precision.h"

#include <errno.h>
#include <unistd.h>

/* sm_90 is machine code, compute_90 PTX, and lto_90 code for nvcc's linker. Any of them gets the first. */
static bool add_code(struct translation *translation, const char *name) {
    const char *virtual = text_after(name, "compute_"),
               *number = virtual ? virtual : text_after(name, "lto_");
    if (number) name = arena_format(translation->arena, "sm_%s", number);
    if (virtual)
        WORDS_ADD(translation->arena, &translation->words,
                  arena_format(translation->arena, "--cuda-include-ptx=%s", name));
    return gpus_add(translation, name);
}

/* The list may stand in brackets or quotation marks. */
static bool add_codes(struct translation *translation, const char *list) {
    list += strspn(list, "[\\\"");
    string_list names =
        spelling_split(translation->arena, arena_copy(translation->arena, list, strcspn(list, "]\\\"")));
    for (size_t i = 0; i < names.count; i++)
        add_code(translation, names.items[i]);
    return names.count || diag_error(COMMAND_LINE, "'%s' names no GPU", translation->written);
}

static bool read_code(struct translation *translation, const char *list) {
    translation->has_code = true;
    return add_codes(translation, list);
}

static bool read_gencode(struct translation *translation, const char *value) {
    const char *codes = text_after(value, "arch=") ? strstr(value, ",code=") : NULL;
    if (codes) return add_codes(translation, codes + strlen(",code="));
    return diag_error(COMMAND_LINE, "'%s' should be of the form arch=compute_90,code=sm_90",
                      translation->written);
}

static bool read_arch(struct translation *translation, const char *name) {
    if (text_is_among(name, "all all-major"))
        return gpus_add_all_nvidia(translation, name) && add_code(translation, "compute_120");
    translation->virtual_arch = name;
    translation->virtual_option = translation->written;
    return true;
}

/* nvcc has the host's preprocessor read the source for the GPUs too, and the host's compiler link. */
static bool is_for_both_sides(const char *option) {
    static const char *const prefixes[] = {
        "-D", "-U", "-I", "-i",   "-W",      "-w",       "-M",           "-l",
        "-L", "-X", "--", "-std", "-static", "-fopenmp", "-fvisibility", "-fdiagnostics"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_after(option, prefixes[i])) return true;
    return *option != '-' ||
           text_is_among(option,
                         "-fPIC -fpic -fPIE -fpie -pie -no-pie -pthread -shared -rdynamic -pipe -s -v "
                         "-pedantic -fexceptions -fno-exceptions -frtti -fno-rtti "
                         "-fsigned-char -funsigned-char -fshort-enums -fpermissive");
}

/* nvcc hands the text to a shell, which splits it and takes quotation marks away. */
static string_list shell_words(struct arena *arena, const char *text) {
    string_list words = {0};
    char *rest = arena_string(arena, text);
    for (const char *word; (word = strsep(&rest, " \t\"'"));)
        if (*word) LIST_PUSH(arena, &words, word);
    return words;
}

static bool pass_to_host(struct translation *translation, const char *text) {
    string_list options = {0};
    if (text_after(text, "-D"))
        LIST_PUSH(translation->arena, &options, text);
    else
        options = shell_words(translation->arena, text);
    for (size_t i = 0; i < options.count; i++) {
        if (!is_for_both_sides(options.items[i]))
            LIST_PUSH(translation->arena, &translation->words, "-Xarch_host");
        LIST_PUSH(translation->arena, &translation->words, options.items[i]);
    }
    return true;
}

/* Quotation marks keep the commas of "-Wl,-rpath,DIR" together. */
static bool read_host_options(struct translation *translation, const char *list) {
    if (*list == '"' || *list == '\'') return pass_to_host(translation, list);
    string_list items = spelling_split(translation->arena, list);
    for (size_t i = 0; i < items.count; i++)
        pass_to_host(translation, items.items[i]);
    return true;
}

static bool pass_each(struct translation *translation, const char *option, const char *text) {
    string_list words = shell_words(translation->arena, text);
    for (size_t i = 0; i < words.count; i++)
        WORDS_ADD(translation->arena, &translation->words, option, words.items[i]);
    return true;
}

static bool pass_to_ptxas(struct translation *translation, const char *text) {
    return pass_each(translation, "-Xcuda-ptxas", text);
}

static bool pass_to_linker(struct translation *translation, const char *text) {
    return pass_each(translation, "-Xlinker", text);
}

/* In -DA,B the comma separates two macros, but -DA=1,2 is meant as one. */
static bool define_macros(struct translation *translation, const char *list) {
    string_list macros = spelling_split(translation->arena, list);
    for (size_t i = 0; i < macros.count; i++) {
        const char *macro = macros.items[i];
        while (strpbrk(macro, "=(") && i + 1 < macros.count && !strchr(macros.items[i + 1], '='))
            macro = arena_format(translation->arena, "%s,%s", macro, macros.items[++i]);
        WORDS_ADD(translation->arena, &translation->words, "-D", macro);
    }
    return true;
}

static bool read_options_file(struct translation *translation, const char *path) {
    struct arena *arena = translation->arena;
    const char *word = arena_format(arena, "@%s", path);
    if (access(path, R_OK) != 0)
        return diag_error(COMMAND_LINE, "cannot read the options in '%s': %s", path, strerror(errno));
    return words_add_expanded(arena, &translation->further, word);
}

static bool set_language(struct translation *translation, const char *name) {
    translation->spelled->language = text_is(name, "cu") ? "cuda" : name;
    return true;
}

static bool name_host_compiler(struct translation *translation, const char *path) {
    translation->spelled->host_compiler = path;
    return true;
}

static bool name_device_file(struct translation *translation, const char *value) {
    (void)value;
    const char *kind = translation->written + strspn(translation->written, "-");
    translation->spelled->device_suffix = arena_format(translation->arena, ".%s", kind);
    translation->spelled->wants_fatbin = text_is(kind, "fatbin");
    return true;
}

static bool name_output_folder(struct translation *translation, const char *path) {
    translation->spelled->output_folder = path;
    return true;
}

static bool want_archive(struct translation *translation, const char *value) {
    (void)value;
    translation->spelled->archive_option = translation->written;
    return true;
}

static bool want_run(struct translation *translation, const char *value) {
    (void)value;
    translation->spelled->run_option = translation->written;
    return true;
}

static bool pass_to_program(struct translation *translation, const char *text) {
    words_add_quoted(translation->arena, &translation->spelled->run_arguments, text);
    return true;
}

static bool choose_runtime(struct translation *translation, const char *kind) {
    translation->spelled->wants_shared_runtime = text_is(kind, "shared");
    translation->spelled->wants_no_runtime = text_is(kind, "none");
    return text_is_among(kind, "static shared none") ||
           diag_error(COMMAND_LINE, "'%s' should be static, shared or none", translation->written);
}

#define ATTRIBUTE(key, value) "-Xclang -default-function-attr -Xclang " key "=" value
#define SWITCH(on, off)                                                                                      \
    SPELLED_VALUE, .values = (const struct spelling[]) {                                                     \
        {"true", .to = (on)}, {"false", .to = (off)}, {0}                                                    \
    }

static const struct spelling warning_kinds[] = {
    {"all-warnings", .to = "-Werror"},
    {"reorder", .to = "-Werror=reorder"},
    {"deprecated-declarations", .to = "-Werror=deprecated-declarations"},
    {"cross-execution-space-call default-stream-launch missing-launch-bounds ext-lambda-captures-this",
     .form = SPELLED_ALONE},
    {0},
};

static const struct spelling streams[] = {
    {"per-thread", .to = "-fgpu-default-stream=per-thread"},
    {"legacy null", .to = "-fgpu-default-stream=legacy"},
    {0},
};

static const struct spelling spellings[] = {
    /* GPUs */
    {"-arch --gpu-architecture", SPELLED_VALUE, .apply = read_arch, .gpu_prefix = "sm_",
     .effect = "that GPU or `native`, with PTX; `all` and `all-major` are CUDA 13's"},
    {"-code --gpu-code", SPELLED_VALUE, .apply = read_code, .gpu_prefix = "sm_",
     .effect = "these GPUs, each compiled with its own `__CUDA_ARCH__`; `compute_NN` adds PTX"},
    {"-gencode --generate-code", SPELLED_VALUE, .apply = read_gencode,
     .effect = "the GPUs after `code=`, as for `-code`"},

    /* What to make */
    {"-dc --device-c", .to = "-fgpu-rdc -c"},
    {"-dw --device-w", .to = "-fno-gpu-rdc -c"},
    {"-rdc --relocatable-device-code", SWITCH("-fgpu-rdc", "-fno-gpu-rdc")},
    {"-dlink --device-link", .to = "--offload-device-link"},
    {"-ptx --ptx", .to = "--offload-device-only -S", .apply = name_device_file,
     .effect = "writes `x.ptx` by default"},
    {"-cubin --cubin -fatbin --fatbin", .to = "--offload-device-only -c", .apply = name_device_file,
     .effect = "writes `x.cubin` or `x.fatbin` by default"},
    {"-x --x", SPELLED_VALUE, .apply = set_language, .effect = "the language of all sources; `cu` is CUDA",
     .is_clangs = true},
    {"-o --output-file", SPELLED_VALUE, .to = "-o %", .is_clangs = true},
    {"--generate-dependencies", .to = "-M"},
    {"--generate-nonsystem-dependencies", .to = "-MM"},
    {"--generate-dependencies-with-compile", .to = "-MD"},
    {"--generate-nonsystem-dependencies-with-compile", .to = "-MMD"},
    {"--generate-dependency-targets", .to = "-MP"},
    {"-MF --dependency-output", SPELLED_VALUE, .to = "-MF %", .is_clangs = true},
    {"-MT --dependency-target-name", SPELLED_VALUE, .to = "-MT %", .is_clangs = true},
    {"-keep --keep", .to = "-save-temps"},
    {"-dryrun --dryrun", .to = "-###"},
    {"-V", .to = "--version", .is_clangs = true},
    {"-h", .to = "--help"},
    {"-lib --lib", .apply = want_archive, .effect = "adds the objects to an archive, by default `a.a`"},
    {"-run --run", .apply = want_run, .effect = "runs the program once it is linked"},
    {"-run-args --run-args", SPELLED_VALUE, .is_list = true, .apply = pass_to_program,
     .effect = "arguments for that run"},
    {"-cuda --cuda -optix-ir --optix-ir -ltoir --ltoir", .refusal = "only nvcc can write that form"},
    {"-odir --output-directory", SPELLED_VALUE, .apply = name_output_folder,
     .effect = "the folder for outputs that `-o` does not name"},
    {"--relocatable-link", .to = "-r"},
    {"-clean --clean-targets", .refusal = "remove the files with rm"},
    {"-code-ls --list-gpu-code -arch-ls --list-gpu-arch", .refusal = "--list-profiles names the GPUs"},
    {"-astoolspatch --compile-as-tools-patch -reloc-ptx --relocatable-ptx -aug-hls "
     "--augment-host-linker-script",
     .refusal = "only nvcc can write that form"},
    {"-hls --host-linker-script", SPELLED_VALUE, .refusal = "leave it out; offcc's links need no script"},
    {"-fdevice-syntax-only --fdevice-syntax-only", .refusal = "use -fsyntax-only"},
    {"-e --entries", SPELLED_VALUE, .refusal = "leave it out; all kernels are compiled", .is_clangs = true},

    /* Files and macros */
    {"-D --define-macro", SPELLED_GLUED, .apply = define_macros, .effect = "defines each macro",
     .is_clangs = true},
    {"-U --undefine-macro", SPELLED_GLUED, .is_list = true, .to = "-U %", .is_clangs = true},
    {"-I --include-path", SPELLED_GLUED, .is_list = true, .to = "-I %", .is_clangs = true},
    {"-isystem --system-include", SPELLED_VALUE, .is_list = true, .to = "-isystem %", .is_clangs = true},
    {"-include --pre-include", SPELLED_VALUE, .is_list = true, .to = "-include %", .is_clangs = true},
    {"-L --library-path", SPELLED_GLUED, .is_list = true, .to = "-L%", .is_clangs = true},
    {"-l --library", SPELLED_GLUED, .is_list = true, .to = "-l%", .is_clangs = true},
    {"-cudart --cudart", SPELLED_VALUE, .apply = choose_runtime,
     .effect = "links the `static` or `shared` runtime, or `none`"},
    {"-optf --options-file", SPELLED_VALUE, .is_list = true, .apply = read_options_file,
     .effect = "reads more options from the file"},

    /* Other tools */
    {"-Xcompiler --compiler-options", SPELLED_VALUE, .apply = read_host_options,
     .effect = "options for the host's code alone; macros, folders, warnings and the language's rules hold "
               "for both sides"},
    {"-Xptxas --ptxas-options", SPELLED_VALUE, .is_list = true, .apply = pass_to_ptxas,
     .effect = "options for ptxas"},
    {"-Xlinker --linker-options", SPELLED_VALUE, .is_list = true, .apply = pass_to_linker,
     .effect = "options for the linker", .is_clangs = true},
    {"-ccbin --compiler-bindir", SPELLED_VALUE, .apply = name_host_compiler,
     .effect = "one of MPI's wrappers adds its folders and libraries; the host's compiler stays clang"},
    {"-Xfatbin --fatbin-options -Xcudafe -Xnvlink --nvlink-options -Xarchive --archive-options "
     "-arbin --archiver-binary",
     .form = SPELLED_VALUE},

    /* The language */
    {"-std --std", SPELLED_VALUE, .to = "-std=%", .is_clangs = true},
    {"-ftemplate-depth --ftemplate-depth", SPELLED_VALUE, .to = "-ftemplate-depth=%", .is_clangs = true},
    {"-ftemplate-backtrace-limit --ftemplate-backtrace-limit", SPELLED_VALUE,
     .to = "-ftemplate-backtrace-limit=%", .is_clangs = true},
    {"-noeh --no-exceptions", .to = "-fno-exceptions"},
    {"-default-stream --default-stream", SPELLED_VALUE, .values = streams},
    {"-expt-relaxed-constexpr --expt-relaxed-constexpr", .to = "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda",
     .to = "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"--m64", .to = "-m64"},
    {"-m --machine", SPELLED_VALUE, .to = "-m%"},
    {"-nohdinitlist --no-host-device-initializer-list -nohdmoveforward --no-host-device-move-forward",
     .form = SPELLED_ALONE},
    {"-static-global-template-stub --static-global-template-stub -device-entity-has-hidden-visibility "
     "--device-entity-has-hidden-visibility",
     .form = SPELLED_VALUE},
    {"--no-align-double", .refusal = "leave it out; it is for 32-bit hosts"},

    /* Optimization and debugging */
    {"-O --optimize", SPELLED_GLUED, .to = "-Xarch_host -O%", .is_clangs = true},
    {"-g --debug", .to = "-Xarch_host -g", .is_clangs = true},
    {"-G --device-debug", .to = "-Xarch_device -O0 -Xarch_device -g -D__CUDACC_DEBUG__", .is_default = true},
    {"-dopt --dopt", SPELLED_VALUE, .to = "-Xarch_device -O3"},
    {"-lineinfo --generate-line-info", .to = "-Xarch_device -gline-tables-only", .is_default = true},
    {"-maxrregcount --maxrregcount", SPELLED_VALUE, .to = "-Xcuda-ptxas -maxrregcount=%"},
    {"-res-usage --resource-usage", .to = "-Xcuda-ptxas -v"},
    {"-dlto --dlink-time-opt -lto --lto -gen-opt-lto --gen-opt-lto -extra-device-vectorization "
     "--extra-device-vectorization "
     "-restrict --restrict -src-in-ptx --source-in-ptx -keep-device-functions --keep-device-functions -ewp "
     "--extensible-whole-program "
     "-no-compress --no-compress -nodlink --no-device-link -link --link",
     .form = SPELLED_ALONE},
    {"-Ofc --Ofast-compile -opt-info --optimization-info -jtd --jump-table-density -compress-mode "
     "--compress-mode -cudadevrt --cudadevrt",
     .form = SPELLED_VALUE},
    {"-sanitize --sanitize -device-stack-protector --device-stack-protector", SPELLED_VALUE,
     .refusal = "leave it out, and check the program with compute-sanitizer"},

    /* Precision */
    {"-use_fast_math --use_fast_math",
     .to = "-fgpu-flush-denormals-to-zero -fgpu-approx-transcendentals " ATTRIBUTE(
         PRECISION_DIVISION, "approximate") " " ATTRIBUTE(PRECISION_SQRT, "approximate"),
     .is_default = true},
    {"-ftz --ftz", SWITCH("-fgpu-flush-denormals-to-zero", "-fno-gpu-flush-denormals-to-zero")},
    {"-prec-div --prec-div",
     SWITCH(ATTRIBUTE(PRECISION_DIVISION, "exact"), ATTRIBUTE(PRECISION_DIVISION, "full-range"))},
    {"-prec-sqrt --prec-sqrt",
     SWITCH(ATTRIBUTE(PRECISION_SQRT, "exact"), ATTRIBUTE(PRECISION_SQRT, "approximate"))},
    {"-fmad --fmad",
     SWITCH("-Xarch_device -ffp-contract=fast", "-Xarch_device -ffp-contract=off -Xcuda-ptxas --fmad=false")},

    /* Messages, and how nvcc itself works */
    {"--disable-warnings", .to = "-w"},
    {"-Werror --Werror", SPELLED_VALUE, .is_list = true, .values = warning_kinds, .is_clangs = true},
    {"--Wreorder", .to = "-Wreorder"},
    {"--Wno-deprecated-declarations", .to = "-Wno-deprecated-declarations"},
    {"-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wdefault-stream-launch "
     "--Wdefault-stream-launch "
     "-Wmissing-launch-bounds --Wmissing-launch-bounds -Wext-lambda-captures-this "
     "--Wext-lambda-captures-this "
     "-err-no --display-error-number -no-err-no --no-display-error-number -forward-unknown-to-host-compiler "
     "--forward-unknown-to-host-compiler -forward-unknown-to-host-linker --forward-unknown-to-host-linker "
     "-forward-unknown-opts --forward-unknown-opts -allow-unsupported-compiler --allow-unsupported-compiler "
     "-objtemp --objdir-as-tempdir -noprof --dont-use-profile -jobserver --jobserver",
     .form = SPELLED_ALONE},
    {"-diag-suppress --diag-suppress -diag-warn --diag-warn -diag-error --diag-error -brief-diag "
     "--brief-diagnostics "
     "-keep-dir --keep-dir -split-compile --split-compile -split-compile-extended --split-compile-extended "
     "-target-dir --target-directory --threads",
     .form = SPELLED_VALUE},
    {"-t", SPELLED_VALUE, .is_clangs = true},
    {"-use-local-env --use-local-env -force-cl-env-setup --force-cl-env-setup", .form = SPELLED_ALONE},
    {"-idp --input-drive-prefix -ddp --dependency-drive-prefix -dp --drive-prefix -qpp-config --qpp-config",
     SPELLED_VALUE, .refusal = "leave it out; it is for other systems than Linux"},
    {"-time -fdevice-time-trace --fdevice-time-trace", SPELLED_VALUE,
     .refusal = "use --time, which takes no file", .is_clangs = true},
    {"-frandom-seed --frandom-seed", SPELLED_VALUE, .to = "-frandom-seed=%", .is_clangs = true},
    {"-ldir --libdevice-directory", SPELLED_VALUE, .refusal = "set OFFCC_LIBDEVICE to the file"},
    {0},
};

/* With no -code, -arch stands for machine code and PTX both. */
static bool conclude(struct translation *translation) {
    struct config_choices *choices = translation->choices;
    bool names_none = !choices->arch.count;
    if (translation->virtual_arch && !translation->has_code) {
        translation->written = translation->virtual_option;
        add_code(translation, translation->virtual_arch);
    }
    if (translation->virtual_arch ? !translation->has_code : names_none)
        LIST_PUSH(translation->arena, &translation->defaults, "--cuda-include-ptx=all");
    choices->wants_vendor[VENDOR_NVIDIA] = "offcc-nvcc";
    choices->last_resort = "sm_75";
    choices->spares_directives = true;
    return true;
}

const struct compiler nvcc_compiler = {
    .name = "nvcc",
    .spellings = spellings,
    .command = "offcc-nvcc",
    .defaults =
        "-Xarch_device -O3 -D__OFFCC_NVCC__ -Wno-error=c++11-narrowing -Wno-unused-command-line-argument",
    .extension_rules = (const struct extension_rule[]){{"c", "c"}, {0}},
    .dialect = DIALECT_CUDA,
    .conclude = conclude,
};
