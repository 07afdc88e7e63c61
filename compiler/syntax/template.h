// Templates: one definition that stands for several, which differ in kinds or modes.
//
//     let%template[@kind k = (value, float64)] id : ('a : k). 'a -> 'a = fun x -> x
//     let one = (id [@kind float64]) #1.0
//
// The parser reads the definition's tokens once for each instance, with `k` bound, and gives each
// instance its own name. The instance at the defaults (value, global, ...) keeps the plain name.
#pragma once

#include "syntax/parser.h"

typedef enum { TEMPLATE_KIND, TEMPLATE_MODE } TemplateAxis;

// One variable of an instance. A mode is held as a kind of the same name.
struct TemplateVar {
    TemplateAxis axis;
    Symbol name; // NULL for a fixed argument, as in `let%template[@kind float64]`.
    AstKind *value;
    const TemplateVar *outer;
};

typedef struct {
    TemplateAxis axis;
    Symbol name;
    VEC(AstKind *) choices;
} TemplateParam;

// The state of a loop over the instances of a definition.
typedef struct {
    VEC(TemplateParam) params;
    const Token *start, *end;
    const TemplateVar *outer;
    size_t next;
} Template;

// Steps over a "%template" after a keyword, and tells whether there was one.
bool accept_template(Parser *parser);

// Call this just after a first reading of the definition that began at `start`.
Template template_open(Parser *parser, const Token *start, AstAttributes attributes);

// Moves back to the start with the next instance's variables bound. When there is none left, it
// moves to the definition's end and returns false.
bool template_next(Parser *parser, Template *template);

// The name of the instance that is being read.
Symbol template_instance_name(Parser *parser, const Template *template, Symbol name);

// Makes an identifier with `[@kind ...]` or `[@mode ...]` attributes name that instance.
void template_select_instance(Parser *parser, AstExpr *identifier);

// Whether there is an `[@exclave_if_local m]` whose `m` is local in this instance.
bool template_wants_exclave(const Parser *parser, AstAttributes attributes);

// What the name stands for, or NULL if it is no template variable.
AstKind *template_lookup(const Parser *parser, TemplateAxis axis, Symbol name);
