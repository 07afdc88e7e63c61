"""Whole programs: safe ones that print digests of their values, and unsafe ones."""
import random
from dataclasses import replace

from expressions import Generator
from model import INT, UNIT, Code, Data, Definition, Features, Scope, Variable, fill, ref_of
from operations import JIT_PRELUDE, PRELUDE
from oxcaml import OxGenerator
from traversals import TraversalGenerator
from universe import Universe

INLINING = ["", "", "[@inline never]", "[@inline never]", "[@inline]"]

# Each call is repeated, so that collections strike at many places inside it.
ROUND = Variable("round", INT)
MOST_ROUNDS = 1000
WORK = 300_000


def define_function(generator: Generator, scope: Scope) -> Code:
    rng = generator.rng
    kind = generator.universe.new_function()
    oxcaml = isinstance(generator, OxGenerator)
    takes_locals = oxcaml and generator.chance(0.4)
    blocks = [other for other in generator.universe.types if isinstance(other, Data)]
    returns_local = oxcaml and kind.pure and bool(blocks) and generator.chance(0.5)
    if returns_local:
        kind = replace(kind, result=rng.choice(blocks))
    parameters = [generator.fresh(parameter, takes_locals) for parameter in kind.parameters]
    # A pure function sees no top-level closure, so that a forked branch may call it.
    inner = (scope.forked() if kind.pure else scope).bind(*parameters)
    generator.cost = 0
    if returns_local and isinstance(generator, OxGenerator):
        body = Code(None, "exclave_ $", [generator.local(kind.result, inner)])
    else:
        body = generator.expr(kind.result, inner)
    name = f"f{len(generator.definitions)}"
    generator.definitions.append(Definition(name, kind, generator.cost, takes_locals,
                                            returns_local))
    header = " ".join(f"({v.name} : {v.kind.name}{' @ local' * v.local})" for v in parameters)
    return Code(None, f"let{rng.choice(INLINING)} {name} {header} =\n$", [body])


def exercise(generator: Generator, definition: Definition, scope: Scope) -> Code:
    """A top-level statement that calls the function and prints a digest of the result."""
    kind = definition.kind
    scope = scope.bind(ROUND)
    value = generator.application(kind.result, definition.name, kind.parameters,
                                  scope.deeper().deeper())
    if definition.returns_local:
        value = generator.cases(generator.universe.any(),
                                value,
                                scope.deeper().deeper(),
                                local=True)
    assert value.kind
    shown = Code(UNIT, f"(show ({generator.universe.digester(value.kind)} 6 $))", [value])
    return guarded(shown, min(MOST_ROUNDS, 1 + WORK // (1 + definition.cost)))


def guarded(statement: Code, rounds: int = 1) -> Code:
    template = (f"let () = for {ROUND.name} = 1 to {rounds} do try $\n"
                "with Small n -> show n | Large (x, _) -> show (float_bits x) done;\n"
                "print_endline (string_of_int !seen)")
    return Code(None, template, [statement])


def safe_program(seed: int, features: Features) -> Code:
    """One program in three is plain OCaml."""
    rng = random.Random(seed)
    universe = Universe(rng, oxcaml=seed % 3 != 0)
    generator = (OxGenerator if universe.oxcaml else TraversalGenerator)(rng, universe, features)
    global_kinds = [universe.data() for _ in range(rng.randint(0, 1))]
    global_kinds.append(universe.add(ref_of(universe.data())))
    prelude = PRELUDE + JIT_PRELUDE * features.jit
    items = [Code(None, text) for text in prelude + universe.definitions()]
    scope = Scope(depth=rng.choice([2, 3, 3, 4]))
    for variable in map(generator.fresh, global_kinds):
        value = generator.expr(variable.kind, scope.sealed().deeper().deeper())
        items.append(Code(None, f"let {variable.name} : {variable.kind.name} = $", [value]))
        scope = scope.bind(variable)
    for _ in range(rng.randint(1, 2)):
        items.append(define_function(generator, scope))
        items.append(exercise(generator, generator.definitions[-1], scope))
    items.append(guarded(generator.expr(UNIT, scope.deeper())))
    items += [
        guarded(Code(UNIT, f"show ({universe.digester(v.kind)} 6 {v.name})"))
        for v in scope.variables
    ]
    return Code(None, f"module Program{seed} = struct\n" + "$\n" * len(items) + "end", items)


def safe_programs(seeds: range, jit: bool) -> Code:
    """Independent programs as the modules of one file, which share the cost of a build."""
    rng = random.Random(seeds.start)
    features = Features(threads=rng.random() < 0.5,
                        effects=rng.random() < 0.4,
                        marshal=rng.random() < 0.25,
                        formats=rng.random() < 0.3,
                        jit=jit)
    return Code(None, "$\n" * len(seeds), [safe_program(seed, features) for seed in seeds])


# An unsafe program passes a value `x` through a few harmless steps and then misuses it. Each step
# rebinds `x` to something that holds the old one, or gets it back out.
UNSAFE_PRELUDE = """\
type 'a box = { item : 'a; size : int }
type 'a cell = { mutable held : 'a }
type 'a pinned = { kept : 'a @@ global }
type 'a chain = Link of int * 'a | End
type counter = { mutable count : int }
exception Carry of (unit -> unit)
"""

ROUND_TRIPS = [
    "let (x, _) = (x, n) in $",
    "let x = (let b = { item = x; size = n } in b.item) in $",
    "(match [ x; x ] with [] -> () | x :: _ -> $)",
    "(match Link (n, x) with End -> () | Link (_, x) -> $)",
    "(match Some x with None -> () | Some x -> $)",
    "let x = if n > 0 then x else x in $",
    "let #(_, x) = #(#1.0, x) in $",
    "let (_ as x) = x in $",
    "let x = (try x with Not_found -> x) in $",
    "for _ = 1 to n do $ done",
    "let go () = $ in go (); ()",
]

LEAKED_VALUES = [
    "(n, n)", "[ n ]", "(Some n)", "{ item = n; size = n }", "(fun k -> k + n)", "(ref n)",
    "(Link (n, 1.5))"
]

LEAKS = [
    "sink := Some x",
    "sink := Some (n, x)",
    "sink := Some (fun () -> let _y = x in n)",
    "sink := Some (lazy x)",
    "sink := Some { held = x }",
    "sink := Some [| x |]",
    "(let p = stack_ { kept = x } in sink := Some p.kept)",
    "raise (Carry (fun () -> let _y = x in ()))",
    "(let keep y = sink := Some y in keep x; ())",
    "(let keep y () = sink := Some y in let later = keep x in later (); ())",
    "List.iter (fun y -> sink := Some y) [ x ]",
]

# A mutable value, and a write to it.
RACES = [
    ("{ count = n }", "x.count <- x.count + 1"),
    ("ref n", "incr x"),
    ("ref [ n ]", "x := []"),
    ("Array.make 3 n", "x.(0) <- 1"),
    ("Bytes.create 3", "Bytes.set x 0 'a'"),
    ("Buffer.create 3", "Buffer.add_char x 'a'"),
    ("Hashtbl.create 3", "Hashtbl.replace x n n"),
    ("(let r = ref n in fun () -> incr r)", "x ()"),
]

FORKS = [
    "(let _ = Toy.fork_join2 (fun () -> $) (fun () -> n) in ())",
    "(let _ = Toy.fork_join2 (fun () -> n) (fun () -> $) in ())",
    "(let work () = $ in let _ = Toy.fork_join2 work work in ())",
    "(let work _ = $ in let _ = Toy.fork_join2 (fun () -> work 1) (fun () -> ()) in ())",
    "Toy.spawn (fun () -> $)",
]


def after_round_trips(rng: random.Random, body: str) -> str:
    for step in rng.choices(ROUND_TRIPS, k=rng.randint(0, 3)):
        body = fill(step, [body])
    return body


def unsafe_program(seed: int) -> tuple[str, str]:
    """A program that leaks a local or races, and a twin that differs only in being safe."""
    rng = random.Random(seed)
    if seed % 2:
        value, body = rng.choice(LEAKED_VALUES), after_round_trips(rng, rng.choice(LEAKS))
        bodies = [f"let x = stack_ {value} in {body}", f"let x = {value} in {body}"]
    else:
        value, write = rng.choice(RACES)
        fork, body = after_round_trips(rng, rng.choice(FORKS)), after_round_trips(rng, write)
        bodies = [
            f"let x = {value} in " + fill(fork, [branch])
            for branch in (body, f"(let x = {value} in {body})")
        ]
    unsafe, safe = (f"{UNSAFE_PRELUDE}let run (n : int) sink =\n  {body}\n" for body in bodies)
    return unsafe, safe
