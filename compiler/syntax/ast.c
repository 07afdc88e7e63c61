#include "syntax/ast.h"
#include "support/text.h"

const AstAttribute *ast_find_attribute(AstAttributes attributes, const char *name) {
    FOR_INDEX (index, attributes)
        if (symbol_is(attributes.items[index].name, name)) return &attributes.items[index];
    return NULL;
}

bool ast_attribute_has_word(const AstAttribute *attribute, const char *word) {
    FOR_EACH (candidate, attribute->words)
        if (symbol_is(candidate.symbol, word)) return true;
    return false;
}

static void add_path(Text *text, const AstPath *path) {
    if (path->prefix) add_path(text, path->prefix);
    switch (path->kind) {
    case AST_PATH_NAME: text_add(text, path->name->text); break;
    case AST_PATH_DOT: text_printf(text, ".%s", path->name->text); break;
    case AST_PATH_APPLY:
        text_add_char(text, '(');
        add_path(text, path->argument);
        text_add_char(text, ')');
        break;
    }
}

const char *ast_path_text(Arena *arena, const AstPath *path) {
    Text text = {.arena = arena};
    add_path(&text, path);
    return text_string(&text);
}
