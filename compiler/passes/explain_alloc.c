#include "passes/explain_alloc.h"
#include "oxrt/abi.h"
#include "passes/escape.h"

// Inlining copies a site, and the copies can fare differently. The costliest is reported.
typedef enum { ENDS_REMOVED, ENDS_IN_REGION, ENDS_ON_HEAP } Ending;

typedef struct {
    Span span;
    const char *noun;
    uint32_t bytes;
    Ending ending;
    const char *why;
    Span blamed;
} Site;

struct AllocSites {
    IrProgram *program;
    Map by_place;
    VEC(Site *) all;
};

static Slice key_of(const AllocSites *sites, Span span, const char *noun) {
    return slice_of(arena_printf(sites->program->arena, "%u %u %u %s", span.source, span.start,
                                 span.end, noun));
}

static Site *site_of(AllocSites *sites, const IrInstr *alloc) {
    Arena *arena = sites->program->arena;
    Span span = alloc->span;
    const char *noun = ir_form_noun(alloc->form);
    Slice key = key_of(sites, span, noun);
    Site *site = map_get_bytes(&sites->by_place, key);
    // A plain block may have been a closure, and one that is filled in later looks mutable.
    if (!site && alloc->form->kind == FORM_BLOCK && alloc->form->tag < OXRT_TAG_FORCING) {
        IrForm written = {.kind = alloc->form->is_mutable ? FORM_BLOCK : FORM_CLOSURE};
        site = map_get_bytes(&sites->by_place, key_of(sites, span, ir_form_noun(&written)));
    }
    if (site) return site;
    site = NEW(arena, Site);
    *site = (Site){span, noun, ir_form_bytes(alloc->form),
                   .why = "it is never built, or is built once as static data"};
    map_put_bytes(arena, &sites->by_place, key, site);
    VEC_PUSH(arena, &sites->all, site);
    return site;
}

// A module and its functions are not allocations that a programmer thinks of as such.
static bool is_module_part(const IrFunc *func, const IrBlock *block, const IrInstr *alloc) {
    bool is_result = block->exit.kind == EXIT_RETURN && block->exit.args.items[0] == alloc->result;
    return func->builds_module && (alloc->form->func || is_result);
}

AllocSites *explain_alloc_start(IrProgram *program) {
    AllocSites *sites = NEW(program->arena, AllocSites);
    sites->program = program;
    FOR_EACH (func, program->funcs) {
        if (func->in_library || !func->span.source) continue;
        FOR_EACH (block, func->blocks)
            FOR_EACH (instr, block->instrs)
                if (instr->op == OP_ALLOC && !is_module_part(func, block, instr))
                    site_of(sites, instr);
    }
    return sites;
}

static const char *use_by_exit(const IrExit *exit, Arena *arena) {
    if (exit->kind == EXIT_RETURN) return "returned";
    if (exit->kind == EXIT_RAISE) return "raised";
    if (exit->kind != EXIT_CALL) return "joined with a value that is already boxed";
    if (exit->call.kind == CALL_CLOSURE) return "passed to an unknown function";
    Symbol name =
        exit->call.kind == CALL_DIRECT ? exit->call.func->name : exit->call.external->name;
    return arena_printf(arena, "passed to %s", name->text);
}

// The first use that needs the value as one word.
static Escape whole_use(const IrFunc *func, const IrValue *value, Arena *arena) {
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs)
            FOR_EACH (arg, instr->args)
                if (arg == value && instr->op != OP_FIELD)
                    return (Escape){.span = instr->span,
                                    .how = instr->op == OP_ALLOC ? "put in a block"
                                                                 : "used as one word"};
        FOR_EACH (arg, block->exit.args)
            if (arg == value)
                return (Escape){.span = block->exit.span, .how = use_by_exit(&block->exit, arena)};
    }
    return (Escape){.how = "used as one word"};
}

static void explain_heap(Site *site, const IrFunc *func, const IrInstr *alloc, Escape escape,
                         const PassOptions *options, Arena *arena) {
    bool is_box = !escape_can_hold(alloc->result);
    const char *rest = "";
    if (!escape.how || (is_box && !escape.escapes)) {
        escape = whole_use(func, alloc->result, arena);
        if (!is_box)
            rest = options->infer_regions ? ", where no region can hold it"
                                          : ", and regions are not inferred";
    }
    site->why = arena_printf(arena, "it is %s%s", escape.how, rest);
    site->blamed = escape.span;
}

static void record(AllocSites *sites, const IrFunc *func, const IrInstr *alloc,
                   const Escapes *escapes, const PassOptions *options) {
    Site *site = site_of(sites, alloc);
    Ending ending = alloc->place == PLACE_HEAP ? ENDS_ON_HEAP : ENDS_IN_REGION;
    if (ending <= site->ending) return;
    site->ending = ending;
    site->bytes = ir_form_bytes(alloc->form);
    site->why = alloc->place == PLACE_REGION_REQUIRED ? "it is written with stack_"
                                                      : "it does not outlive the region";
    if (ending == ENDS_ON_HEAP)
        explain_heap(site, func, alloc, escapes->vars[func->id][alloc->result->id], options,
                     sites->program->arena);
}

static int compare_sites(const void *first, const void *second) {
    const Site *a = *(const Site *const *)first, *b = *(const Site *const *)second;
    if (a->span.source != b->span.source) return a->span.source < b->span.source ? -1 : 1;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    return a->span.end != b->span.end ? (a->span.end < b->span.end ? -1 : 1)
                                      : strcmp(a->noun, b->noun);
}

static void print_site(const Compilation *comp, const Site *site, Text *out) {
    static const char *const endings[] = {"removed", "region", "heap"};
    Position start = span_start(comp, site->span), blamed = span_start(comp, site->blamed);
    text_printf(out, "%s:%u:%u: %s: %s of %u bytes: %s", start.path, start.line, start.column + 1,
                endings[site->ending], site->noun, site->bytes, site->why);
    if (site->blamed.source)
        text_printf(out, " (%s:%u:%u)", blamed.path, blamed.line, blamed.column + 1);
}

void explain_alloc_finish(AllocSites *sites, const PassOptions *options) {
    IrProgram *program = sites->program;
    Escapes escapes;
    escapes_find(&escapes, program);
    FOR_EACH (func, program->funcs)
        FOR_EACH (block, func->blocks)
            FOR_EACH (instr, block->instrs)
                if (instr->op == OP_ALLOC && program->is_user_source[instr->span.source])
                    record(sites, func, instr, &escapes, options);
    arena_free(&escapes.arena);
    if (sites->all.count) qsort(sites->all.items, sites->all.count, sizeof(Site *), compare_sites);
}

void explain_alloc_print(const AllocSites *sites, Text *out) {
    FOR_EACH (site, sites->all) {
        print_site(sites->program->comp, site, out);
        text_add_char(out, '\n');
    }
}

const char *explain_alloc_describe(AllocSites *sites, const IrInstr *alloc) {
    Text line = {.arena = sites->program->arena};
    print_site(sites->program->comp, site_of(sites, alloc), &line);
    return text_string(&line);
}
