// The mode rules of modules. A module has no mode of its own: each value that is reached through it
// passes the locks that lie between its use and the oldest thing that the module was made from.
#include "typing/check_modes.h"
#include "typing/library_modes.h"
#include "typing/mode_flow.h"

uint32_t path_depth(const ModeChecker *checker, const Path *path) {
    const uint32_t *depth = map_get(&checker->depths, path_root(path));
    return depth ? *depth : 0;
}

static uint32_t bind_at_depth(ModeChecker *checker, const Ident *ident, uint32_t depth) {
    Arena *arena = checker->ck->arena;
    map_put(arena, &checker->depths, ident, arena_copy(arena, &depth, sizeof depth));
    return depth;
}

static uint32_t check_structure_let(ModeChecker *checker, Bindings *item) {
    lock_push(checker, (Lock){LOCK_REGION, .region = &item->region});
    check_bindings(checker, item, true);
    lock_pop(checker);
    FOR_EACH (variable, item->variables) {
        variable.decl->lock_depth = checker->locks.count;
        ModeConflict conflict;
        if (!mode_at_most(checker->ck, &variable.decl->mode->axes[AXIS_LOCALITY], map_same,
                          MODE_GLOBAL, (Reason){REASON_TOP_LEVEL, variable.decl->span, NULL},
                          &conflict))
            report_conflict(checker, variable.decl->span, variable.ident->name, &conflict);
    }
    return checker->locks.count;
}

static uint32_t check_structure(ModeChecker *checker, const TypedModule *module) {
    uint32_t depth = checker->locks.count;
    FOR_EACH (item, module->structure.items) {
        uint32_t reached = check_item(checker, item);
        depth = MIN(depth, reached);
    }
    return depth;
}

// The library's functors only build closures, whose modes follow from those of the argument.
static void check_application(ModeChecker *checker, const TypedModule *module) {
    if (!functor_is_in_library(checker->ck, module->apply.functor))
        flow_unknown_code(checker, module->span);
    check_module(checker, module->apply.functor);
    if (module->apply.argument) check_module(checker, module->apply.argument);
}

uint32_t check_module(ModeChecker *checker, const TypedModule *module) {
    switch (module->kind) {
    case MODULE_PATH: return path_depth(checker, module->path);
    case MODULE_STRUCTURE: return check_structure(checker, module);
    case MODULE_FUNCTOR:
        lock_push(checker, (Lock){LOCK_CLOSURE, module->span, .closure = mode_legacy(checker->ck)});
        check_module(checker, module->functor.body);
        lock_pop(checker);
        return 0;
    case MODULE_APPLY: check_application(checker, module); return 0;
    case MODULE_COERCE: return check_module(checker, module->coerce.module);
    case MODULE_UNPACK: return check_structure_let(checker, module->unpack);
    }
    UNREACHABLE();
}

uint32_t check_item(ModeChecker *checker, const TypedItem *item) {
    switch (item->kind) {
    case ITEM_LET: return check_structure_let(checker, item->let);
    case ITEM_EXTENSIONS: return checker->locks.count;
    case ITEM_MODULE:
        return bind_at_depth(checker, item->module.ident,
                             check_module(checker, item->module.module));
    case ITEM_RECURSIVE_MODULES:
        FOR_EACH (binding, item->recursive_modules) check_module(checker, binding.module);
        return 0;
    case ITEM_INCLUDE: {
        uint32_t depth = check_module(checker, item->include.module);
        FOR_EACH (field, item->include.fields) bind_at_depth(checker, field, depth);
        return depth;
    }
    }
    UNREACHABLE();
}

void check_modes(Checker *ck, Bindings *item) {
    check_structure_let(&(ModeChecker){.ck = ck}, item);
}
