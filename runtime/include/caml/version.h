// The release of OCaml whose C interface this is.
#pragma once

#define OCAML_VERSION_MAJOR 5
#define OCAML_VERSION_MINOR 3
#define OCAML_VERSION_PATCHLEVEL 0
#define OCAML_VERSION 50300
#define OCAML_VERSION_STRING "5.3.0"
