#include "passes/embed/fatbin.h"

#include "config/base/file.h"
#include "config/base/text.h"
#include "passes/embed/embed.h"
#include "passes/formats/claims.h"
#include "passes/image/dialect.h"
#include "passes/image/target.h"
#include "passes/ir/build.h"

#include <llvm-c/Transforms/PassBuilder.h>

enum { WRAPPER_VERSION = 1, WRAPPER_CODE = 2 };

/* The two runtimes' names, and those of clang's helpers for them, differ only in how they start. */
static const char *named(struct unit *host, const char *rest) {
    return arena_format(&host->arena, "__%s%s", dialect_name(host->dialect->id), rest);
}

/* It holds a pointer to each source's function that registers its symbols under a fat binary's handle. */
static const char *deferred_section(struct unit *host) {
    return arena_format(&host->arena, "offcc_%s_symbols", dialect_name(host->dialect->id));
}

/* runtime/host/relocatable.c says why each relocatable source refers to it. */
#define LINK_SYMBOL "__offcc_link_with_offcc_or_add_a_device_link"

/* A source's pointer in that section. */
static const char *registrar_symbol(struct unit *host, const char *tag) {
    return arena_format(&host->arena, "__offcc_%s_source_%s", dialect_name(host->dialect->id), tag);
}

/* The link that finishes a source defines this. The source leaves it undefined, which draws the object of a
   device link out of an archive, and has no relocation against it, so that offcc's first link does without.
 */
static const char *claim_symbol(struct unit *host, const char *tag) {
    return arena_format(&host->arena, "__offcc_%s_linked_%s", dialect_name(host->dialect->id), tag);
}

static LLVMValueRef hidden(LLVMValueRef symbol, LLVMLinkage linkage) {
    LLVMSetLinkage(symbol, linkage);
    LLVMSetVisibility(symbol, LLVMHiddenVisibility);
    return symbol;
}

static LLVMValueRef import(struct unit *host, const char *name) {
    return hidden(LLVMAddGlobal(host->module, host->ptr, name), LLVMExternalLinkage);
}

static void define_mark(struct unit *host, const char *name, LLVMLinkage linkage) {
    hidden(embed_constant(host, name, LLVMConstNull(host->i8)), linkage);
}

/* Also stores the records. A simulator's is its image, which serves as the fat binary too. Null after an
 * error. */
static LLVMValueRef add_code(struct assembly *assembly) {
    struct unit *host = &assembly->host;
    if (assembly->targets.items[0]->simulated) return assembly_embed_only_image(assembly);
    const struct fatbin_format *format = &host->dialect->fatbin;
    struct bytes fatbin;
    if (!file_load(&host->arena, assembly->request->fatbin, &fatbin) ||
        !assembly_embed_records(assembly, RECORD_NOTE, false))
        return NULL;
    LLVMValueRef code = embed_constant(
        host, ".offcc.fatbin", LLVMConstStringInContext2(host->context, fatbin.start, fatbin.size, true));
    LLVMSetSection(code, format->code_section);
    LLVMSetAlignment(code, format->alignment);
    return code;
}

/* Puts the fat binary in the place of the empty one that clang was given. */
static bool fill_in(struct assembly *assembly) {
    struct unit *host = &assembly->host;
    LLVMValueRef wrapper = LLVMGetNamedGlobal(host->module, named(host, "_fatbin_wrapper"));
    /* The source may have no kernel and no device variable. */
    if (!wrapper) return assembly_embed_records(assembly, RECORD_NOTE, false);
    LLVMValueRef empty = LLVMGetOperand(LLVMGetInitializer(wrapper), WRAPPER_CODE), code = add_code(assembly);
    if (!code) return false;
    LLVMReplaceAllUsesWith(empty, code);
    LLVMDeleteGlobal(empty);
    return true;
}

static LLVMValueRef add_idle_function(struct unit *host) {
    LLVMValueRef function = embed_function(host, ".offcc.nothing");
    LLVMBuildRetVoid(host->builder);
    return function;
}

/* Leaves the registration of this source's kernels and variables to add_registration. */
static void defer(struct unit *host) {
    LLVMValueRef registrar = LLVMGetNamedFunction(host->module, named(host, "_register_globals"));
    const char *tag = claims_tag(&host->arena, host->id);
    LLVMValueRef pointer =
        embed_constant(host, registrar_symbol(host, tag), registrar ? registrar : add_idle_function(host));
    embed_in_section(host, hidden(pointer, LLVMWeakAnyLinkage), deferred_section(host));
    const char *need = arena_format(&host->arena, ".globl %s\n", claim_symbol(host, tag));
    LLVMAppendModuleInlineAsm(host->module, need, strlen(need));
    module_append(host, "llvm.used", embed_constant(host, ".offcc.need", import(host, LINK_SYMBOL)));

    /* clang's constructor, and all that only it uses, refer to symbols that its own device link would make.
     */
    LLVMValueRef constructor = LLVMGetNamedFunction(host->module, named(host, "_module_ctor"));
    if (constructor) LLVMReplaceAllUsesWith(constructor, add_idle_function(host));
    LLVMValueRef wrapper = LLVMGetNamedGlobal(host->module, named(host, "_fatbin_wrapper"));
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(host->module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        if (LLVMAliasGetAliasee(alias) == wrapper) symbol_make_local(alias);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMCantFail(LLVMRunPasses(host->module, "globaldce", NULL, options));
    LLVMDisposePassBuilderOptions(options);
}

static LLVMValueRef add_wrapper(struct unit *host, LLVMValueRef code) {
    const struct fatbin_format *format = &host->dialect->fatbin;
    LLVMValueRef wrapper = embed_constant(
        host, ".offcc.wrapper",
        LLVMConstStructInContext(host->context,
                                 VALUES(ir_i32(host, format->magic), ir_i32(host, WRAPPER_VERSION), code,
                                        LLVMConstNull(host->ptr)),
                                 false));
    LLVMSetSection(wrapper, format->wrapper_section);
    LLVMSetAlignment(wrapper, sizeof(void *));
    return wrapper;
}

static void call_registrar(struct unit *host, LLVMValueRef pointer, LLVMValueRef handle) {
    LLVMBuildCall2(host->builder, LLVMFunctionType(host->void_type, &host->ptr, 1, false), pointer,
                   VALUES(handle), "");
}

/* Calls all but those that a device link has claimed. The section is never empty, since each source that
   awaits the link has added to it. */
static void call_other_registrars(struct unit *host, LLVMValueRef function, LLVMValueRef handle,
                                  const string_list *claims) {
    LLVMBuilderRef builder = host->builder;
    struct extent all = embed_section(host, deferred_section(host));
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(builder), each = ir_add_block(host, function, ""),
                      call = ir_add_block(host, function, ""), step = ir_add_block(host, function, ""),
                      done = ir_add_block(host, function, "");
    LLVMBuildBr(builder, each);
    ir_build_at_end(host, each);
    LLVMValueRef at = LLVMBuildPhi(builder, host->ptr, ""),
                 is_claimed = LLVMConstNull(LLVMInt1TypeInContext(host->context));
    FOR_EACH_ITEM (tag, *claims)
        is_claimed = LLVMBuildOr(
            builder, is_claimed,
            LLVMBuildICmp(builder, LLVMIntEQ, at, import(host, registrar_symbol(host, tag)), ""), "");
    LLVMBuildCondBr(builder, is_claimed, step, call);
    ir_build_at_end(host, call);
    call_registrar(host, LLVMBuildLoad2(builder, host->ptr, at, ""), handle);
    LLVMBuildBr(builder, step);
    ir_build_at_end(host, step);
    LLVMValueRef next = LLVMBuildGEP2(builder, host->ptr, at, VALUES(ir_i64(host, 1)), "");
    LLVMAddIncoming(at, (LLVMValueRef[]){all.begin, next}, (LLVMBasicBlockRef[]){entry, step}, 2);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, next, all.end, ""), done, each);
    ir_build_at_end(host, done);
}

/* `own` and `others` are the tags of the sources that this link finishes, and that earlier ones have. */
static void add_registration(struct assembly *assembly, LLVMValueRef code, const string_list *own,
                             const string_list *others) {
    struct unit *host = &assembly->host;
    LLVMValueRef kept = embed_constant(host, ".offcc.handle", LLVMConstNull(host->ptr));
    LLVMSetGlobalConstant(kept, false);
    LLVMValueRef unregister = embed_function(host, ".offcc.unregister");
    embed_call(host, host->void_type, named(host, "UnregisterFatBinary"),
               LLVMBuildLoad2(host->builder, host->ptr, kept, ""));
    LLVMBuildRetVoid(host->builder);

    LLVMValueRef constructor = embed_function(host, ".offcc.register");
    LLVMValueRef handle =
        embed_call(host, host->ptr, named(host, "RegisterFatBinary"), add_wrapper(host, code));
    LLVMBuildStore(host->builder, handle, kept);
    if (assembly->request->is_apart) {
        FOR_EACH_ITEM (tag, *own)
            call_registrar(
                host, LLVMBuildLoad2(host->builder, host->ptr, import(host, registrar_symbol(host, tag)), ""),
                handle);
    } else {
        call_other_registrars(host, constructor, handle, others);
    }
    const char *end = host->dialect->fatbin.end_registration;
    if (end) embed_call(host, host->void_type, end, handle);
    embed_finish_constructor(host, constructor, unregister);
}

/* clang gives a source either kernels or offloaded regions. It refuses the regions only in HIP. */
static void warn_of_target_regions(struct unit *host) {
    FOR_EACH_FUNCTION (function, host->module) {
        if (!text_after(symbol_name(function), "__omp_offloading_")) continue;
        diag_warning((struct origin){.file = module_source(host->module)},
                     "the target regions of a CUDA source, as in '%s', run on the host; move them to "
                     "a C or C++ file",
                     symbol_source(&host->arena, symbol_name(function)).function);
        return;
    }
}

bool fatbin_embed_source(struct assembly *assembly) {
    struct unit *host = &assembly->host;
    const struct request *request = assembly->request;
    host->id = request->id ? request->id : "";
    warn_of_target_regions(host);
    assembly_watch_host(assembly);
    if (!request->fatbin) {
        defer(host);
        return assembly_embed_records(assembly, RECORD_BITCODE, true);
    }
    return fill_in(assembly);
}

bool fatbin_embed_linked(struct assembly *assembly) {
    struct unit *host = &assembly->host;
    struct request *request = assembly->request;
    if (!request->fatbin) return diag_error(COMMAND_LINE, "'register' needs --fatbin");
    record_list records = {0};
    if (!request_read_records(request, &records)) return false;
    string_list own = claims_open(&host->arena, &records, host->dialect->id),
                others = claims_read(&host->arena, &records, host->dialect->id);
    host->id = arena_join(&host->arena, &own, " ");
    LLVMValueRef code = add_code(assembly);
    if (!code) return false;
    add_registration(assembly, code, &own, &others);
    FOR_EACH_ITEM (tag, own)
        define_mark(host, claim_symbol(host, tag), LLVMExternalLinkage);
    define_mark(host, LINK_SYMBOL, LLVMWeakAnyLinkage);
    return true;
}
