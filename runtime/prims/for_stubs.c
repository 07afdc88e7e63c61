// The parts of the C interface that only users' stubs call.
#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/memory.h>
#include <caml/printexc.h>
#include <stdatomic.h>

value oxrt_exception_default_text(value exception);

char *caml_format_exception(value exception) {
    return caml_stat_strdup(String_val(oxrt_exception_default_text(exception)));
}

typedef struct Finaliser Finaliser;
struct Finaliser {
    struct custom_operations operations;
    Finaliser *next;
};

// The list only grows, so two threads at worst add one function twice.
static const struct custom_operations *operations_for(final_fun finalise) {
    static Finaliser *_Atomic known;
    for (const Finaliser *entry = known; entry; entry = entry->next)
        if (entry->operations.finalize == finalise) return &entry->operations;
    Finaliser *entry = caml_stat_alloc(sizeof *entry);
    *entry = (Finaliser){{.identifier = "_final", .finalize = finalise}, known};
    while (!atomic_compare_exchange_weak(&known, &entry->next, entry)) continue;
    return &entry->operations;
}

value caml_alloc_final(mlsize_t words, final_fun finalise, mlsize_t used, mlsize_t most) {
    return caml_alloc_custom(operations_for(finalise), Bsize_wsize(words), used, most);
}
