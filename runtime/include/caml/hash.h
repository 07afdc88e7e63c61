// The steps of the polymorphic hash, for a custom block's own `hash`.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

uint32_t caml_hash_mix_uint32(uint32_t hash, uint32_t word);
uint32_t caml_hash_mix_intnat(uint32_t hash, intnat number);
uint32_t caml_hash_mix_int64(uint32_t hash, int64_t number);
uint32_t caml_hash_mix_double(uint32_t hash, double number);
uint32_t caml_hash_mix_float(uint32_t hash, float number);
uint32_t caml_hash_mix_string(uint32_t hash, value string);

OXRT_END_DECLARATIONS
