#!/usr/bin/env ocaml
# 40 "grammar.mly"
let () = Printf.printf "%s %d\n" __FILE__ __LINE__
