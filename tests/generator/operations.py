"""What every generated program starts with, and the operations on scalars."""
from model import BOOL, FLOAT, FLOAT_U, INT, INT32, INT64, INT64_U, STRING, Type

# The bits of a NaN, and the conversion of a huge float, are left open by the language.
PRELUDE = [
    "exception Small of int",
    "exception Large of float * string",
    "let mix h x = (h * 1000003) lxor x",
    "let int64_bits x = mix (Int64.to_int (Int64.shift_right x 32)) (Int64.to_int x)",
    "let float_bits (x : float) = if x <> x then 7 else int64_bits (Int64.bits_of_float x)",
    "let whole x = if Float.abs x < 1e15 then int_of_float x else 0",
    "let not_nan (x : float) = if x <> x then 0.25 else x",
    "let clip s = if String.length s > 40 then String.sub s 20 20 else s",
    "let index i a = (i land max_int) mod Array.length a",
    "let rec take n l = match l with x :: r when n > 0 -> x :: take (n - 1) r | _ -> []",
    "let[@inline never] churn n = List.length (Sys.opaque_identity (List.init n float_of_int))",
    "let[@inline never] apply f x = f x",
    "let twice f x = f (f x)",
    "let seen = ref 0 and collections = ref 0",
    "let show n = seen := mix !seen n",
    "let collect gc = incr collections; if !collections land 63 = 1 then gc ()",
    "type _ Effect.t += Ask : int Effect.t",
    "type 'a packed = Pack : 'b * ('b -> 'a) -> 'a packed",
    "let[@inline never] unpack (Pack (x, f)) = f x",
    "let[@inline never] via_array x = (Array.make 2 x).(1)",
    "let[@inline never] or_else ?given ~default () = Option.value given ~default",
    "let via_exception (type a) (x : a) = let exception E of a in try raise (E x) with E y -> y",
    "let via_table x = let t = Hashtbl.create 1 in Hashtbl.add t 0 x; Hashtbl.find t 0",
    "module Int_map = Map.Make (Int)",
    "module type Holder = sig type t val held : t end",
    "let via_module (type a) (x : a) =\n"
    "  let m = (module struct type t = a let held = x end : Holder with type t = a) in\n"
    "  let (module M) = Sys.opaque_identity m in M.held",
]

# Only a few calls specialise, since each runs LLVM.
JIT_PRELUDE = [
    "let requests = ref 0",
    "let specialise f =\n"
    "  incr requests; if !requests land 255 < 3 then Jtrt.this_is_the_right_time f else f",
]

# Detours that give back the value that they get. A forked branch may take only the first kind.
PASSAGES = [
    "Sys.opaque_identity $",
    "via_array $",
    "unpack (Pack (($, 1.5), fun (x, _) -> x))",
    "let x = $ in or_else ~given:x ~default:x ()",
    "or_else ~default:($) ()",
    "match apply (fun x -> `Both (x, 2L)) $ with `Both (x, _) -> x",
]
IMPURE_PASSAGES = [
    "let x = $ in Lazy.force (lazy (apply Fun.id x))",
    "via_exception $",
    "via_table $",
    "via_module $",
    "Int_map.find 1 (Int_map.add 1 $ Int_map.empty)",
    "Obj.obj (Obj.repr $)",
]
COPIES = ["Marshal.from_string (Marshal.to_string $ []) 0"]

Operation = tuple[str, tuple[Type, ...]]


def infix(names: str, kind: Type) -> list[Operation]:
    return [(f"($ {name} $)", (kind, kind)) for name in names.split()]


def calls(module: str, names: str, *operands: Type) -> list[Operation]:
    return [(f"({module}{name}{' $' * len(operands)})", operands) for name in names.split()]


OPERATIONS: dict[Type, list[Operation]] = {
    INT: [
        *infix("+ + - * land lor lxor", INT),
        *calls("", "min max mix", INT, INT),
        *calls("", "abs succ Int.neg", INT),
        *calls("", "whole", FLOAT),
        ("($ / ($ lor 1))", (INT, INT)),
        ("($ mod ($ lor 1))", (INT, INT)),
        ("($ / 8)", (INT, )),
        ("($ mod 7)", (INT, )),
        ("($ lsl ($ land 31))", (INT, INT)),
        ("($ lsr 3)", (INT, )),
        ("($ asr ($ land 31))", (INT, INT)),
        *[("(churn ($ land 63))", (INT, ))] * 4,
        *calls("Int64.", "to_int", INT64),
        *calls("Int32.", "to_int", INT32),
        *calls("String.", "length", STRING),
        *calls("Int64_u.", "to_int", INT64_U),
    ],
    BOOL: [
        *infix("< <= = <>", INT),
        *infix("< >= = <>", FLOAT),
        *infix("< =", INT64),
        *infix("> =", STRING),
        *infix("&& ||", BOOL),
        *calls("", "not", BOOL),
    ],
    FLOAT: [
        *infix("+. +. -. *. /.", FLOAT),
        *calls("", "sqrt abs_float floor Float.neg", FLOAT),
        *calls("", "min max", FLOAT, FLOAT),
        *calls("", "float_of_int", INT),
        *calls("Int64.", "to_float", INT64),
        *calls("Float_u.", "to_float", FLOAT_U),
    ],
    INT64: [
        *calls("Int64.", "add sub mul logxor logand", INT64, INT64),
        *calls("Int64.", "of_int", INT),
        ("(Int64.div $ (Int64.logor $ 1L))", (INT64, INT64)),
        *calls("Int64.", "of_int32", INT32),
        ("(Int64.shift_right_logical $ ($ land 63))", (INT64, INT)),
        *calls("Int64_u.", "to_int64", INT64_U),
    ],
    INT32: [
        *calls("Int32.", "add mul logxor", INT32, INT32),
        *calls("Int32.", "of_int", INT),
        ("(Int32.rem $ (Int32.logor $ 1l))", (INT32, INT32)),
        *calls("Int64.", "to_int32", INT64),
        ("(Int32.shift_right_logical $ ($ land 31))", (INT32, INT)),
    ],
    STRING: [
        ("(clip ($ ^ $))", (STRING, STRING)),
        *calls("", "string_of_int", INT),
        *calls("Int64.", "to_string", INT64),
        *calls("String.", "uppercase_ascii", STRING),
    ],
    FLOAT_U: [
        *calls("Float_u.", "add sub mul div", FLOAT_U, FLOAT_U),
        *calls("Float_u.", "of_float", FLOAT),
        *calls("Float_u.", "of_int", INT),
    ],
    INT64_U: [
        *calls("Int64_u.", "add sub mul", INT64_U, INT64_U),
        *calls("Int64_u.", "of_int64", INT64),
        *calls("Int64_u.", "of_int", INT),
    ],
}

# How to copy a value that may be local into one that is global.
GLOBALIZERS: dict[Type, str] = {
    INT: "$",
    BOOL: "$",
    FLOAT: "(float_of_int (compare $ 1.0))",
    STRING: "(String.make (String.length $) 'l')",
    FLOAT_U: "$",
    INT64_U: "$",
}
