// Making bigarrays and views of them, and access where the compiler did not know the kind.
#include "prims/bigarray.h"

#include <caml/alloc.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>

#include "base/base.h"
#include "prims/channel.h"

static enum caml_ba_kind kind_of(const Bigarray *array) {
    return array->flags & CAML_BA_KIND_MASK;
}

static bool is_fortran(const Bigarray *array) {
    return array->flags & CAML_BA_FORTRAN_LAYOUT;
}

ElementKind oxrt_bigarray_kind(const Bigarray *array) {
    static const ElementKind kinds[] = {
        [CAML_BA_FLOAT16] = {2, 1, true, true},   [CAML_BA_FLOAT32] = {4, 1, true, true},
        [CAML_BA_FLOAT64] = {8, 1, true, true},   [CAML_BA_COMPLEX32] = {4, 2, true, true},
        [CAML_BA_COMPLEX64] = {8, 2, true, true}, [CAML_BA_SINT8] = {1, 1, false, true},
        [CAML_BA_UINT8] = {1, 1, false, false},   [CAML_BA_CHAR] = {1, 1, false, false},
        [CAML_BA_SINT16] = {2, 1, false, true},   [CAML_BA_UINT16] = {2, 1, false, false},
        [CAML_BA_INT32] = {4, 1, false, true},    [CAML_BA_INT64] = {8, 1, false, true},
        [CAML_BA_CAML_INT] = {8, 1, false, true}, [CAML_BA_NATIVE_INT] = {8, 1, false, true}};
    return kinds[kind_of(array)];
}

static uintnat element_size(const Bigarray *array) {
    ElementKind kind = oxrt_bigarray_kind(array);
    return kind.width * kind.parts;
}

// The product of the dimensions and `unit`, or UINTPTR_MAX if that overflows.
static uintnat volume(const intnat *dimensions, intnat rank, uintnat unit) {
    for (intnat i = 0; i < rank; i++)
        if (!dimensions[i]) return 0;
    for (intnat i = 0; i < rank; i++)
        if (__builtin_mul_overflow(unit, dimensions[i], &unit)) return UINTPTR_MAX;
    return unit;
}

uintnat caml_ba_num_elts(const Bigarray *array) {
    return volume(array->dim, array->num_dims, 1);
}

uintnat caml_ba_byte_size(const Bigarray *array) {
    return volume(array->dim, array->num_dims, element_size(array));
}

// Making

// Without `data`, that follows the proxy.
static void manage(Bigarray *array, void *data) {
    struct caml_ba_proxy *proxy =
        caml_stat_alloc(sizeof *proxy + (data ? 0 : caml_ba_byte_size(array)));
    atomic_init(&proxy->views, 1);
    proxy->data = data;
    array->data = data ? data : proxy + 1;
    array->proxy = proxy;
    array->flags |= CAML_BA_MANAGED;
}

// A collection frees many at once, and malloc would give back pages that are soon wanted again.
static void keep_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, MEGABYTES(32));
    mallopt(M_TRIM_THRESHOLD, MEGABYTES(64));
}

void oxrt_bigarray_allocate_data(Bigarray *array) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, keep_freed_memory);
    manage(array, NULL);
}

static value allocate_block(intnat flags, intnat rank, const intnat *dimensions, bool owns_data) {
    uintnat owned =
        owns_data ? volume(dimensions, rank, element_size(&(Bigarray){.flags = flags})) : 0;
    if (owned > Max_long) caml_raise_out_of_memory();
    size_t size = sizeof(Bigarray) + rank * sizeof(intnat);
    value block = caml_alloc_custom_mem(&oxrt_bigarray_operations, size, owned);
    *Caml_ba_array_val(block) = (Bigarray){.num_dims = rank, .flags = flags};
    memcpy(Caml_ba_array_val(block)->dim, dimensions, rank * sizeof(intnat));
    return block;
}

value caml_ba_alloc(int flags, int num_dims, void *data, const intnat *dim) {
    value block = allocate_block(flags, num_dims, dim, !data || flags & CAML_BA_MANAGED);
    Bigarray *array = Caml_ba_array_val(block);
    array->data = data;
    if (!data)
        oxrt_bigarray_allocate_data(array);
    else if (flags & CAML_BA_MANAGED)
        manage(array, data);
    return block;
}

value caml_ba_alloc_dims(int flags, int num_dims, void *data, ...) {
    intnat dimensions[CAML_BA_MAX_NUM_DIMS] = {0};
    va_list arguments;
    va_start(arguments, data);
    for (int i = 0; i < num_dims; i++) dimensions[i] = va_arg(arguments, intnat);
    va_end(arguments);
    return caml_ba_alloc(flags, num_dims, data, dimensions);
}

static intnat read_dimensions(value list, intnat *dimensions, const char *caller) {
    const char *problem =
        Wosize_val(list) > CAML_BA_MAX_NUM_DIMS ? "bad number of dimensions" : NULL;
    for (mlsize_t i = 0; !problem && i < Wosize_val(list); i++)
        if ((dimensions[i] = Long_val(Field(list, i))) < 0) problem = "negative dimension";
    if (problem) caml_invalid_argument_value(caml_alloc_sprintf("%s: %s", caller, problem));
    return Wosize_val(list);
}

value caml_ba_create(value kind, value layout, value sizes) {
    intnat dimensions[CAML_BA_MAX_NUM_DIMS] = {0};
    intnat rank = read_dimensions(sizes, dimensions, "Bigarray.create");
    int flags = Int_val(kind) | (Int_val(layout) ? CAML_BA_FORTRAN_LAYOUT : 0);
    return caml_ba_alloc(flags, rank, NULL, dimensions);
}

// Shape

value caml_ba_num_dims(value block) {
    return Val_long(Caml_ba_array_val(block)->num_dims);
}

value caml_ba_dim(value block, value axis) {
    const Bigarray *array = Caml_ba_array_val(block);
    if (Unsigned_long_val(axis) >= (uintnat)array->num_dims) caml_invalid_argument("Bigarray.dim");
    return Val_long(array->dim[Long_val(axis)]);
}

#define DEFINE_DIMENSION(n)                                                                        \
    value caml_ba_dim_##n(value block) {                                                           \
        return caml_ba_dim(block, Val_long(n - 1));                                                \
    }

DEFINE_DIMENSION(1)
DEFINE_DIMENSION(2)
DEFINE_DIMENSION(3)

value caml_ba_kind(value block) {
    return Val_long(kind_of(Caml_ba_array_val(block)));
}

value caml_ba_layout(value block) {
    return Val_bool(is_fortran(Caml_ba_array_val(block)));
}

// Elements

// The position of the first element that has these indices on the slowest axes.
static uintnat position(const Bigarray *array, const value *indices, intnat count) {
    bool fortran = is_fortran(array);
    uintnat offset = 0;
    for (intnat i = 0; i < array->num_dims; i++) {
        uintnat size = array->dim[fortran ? array->num_dims - 1 - i : i];
        offset *= size;
        if (i >= count) continue;
        uintnat index = Long_val(indices[fortran ? count - 1 - i : i]) - fortran;
        if (index >= size) caml_array_bound_error();
        offset += index;
    }
    return offset;
}

double oxrt_bigarray_float(const Bigarray *array, uintnat index) {
    switch (oxrt_bigarray_kind(array).width) {
    case 2: return ((const _Float16 *)array->data)[index];
    case 4: return ((const float *)array->data)[index];
    default: return ((const double *)array->data)[index];
    }
}

int64_t oxrt_bigarray_integer(const Bigarray *array, uintnat index) {
    ElementKind kind = oxrt_bigarray_kind(array);
    const void *data = array->data;
    switch (kind.width) {
    case 1: return kind.is_signed ? ((const int8_t *)data)[index] : ((const uint8_t *)data)[index];
    case 2:
        return kind.is_signed ? ((const int16_t *)data)[index] : ((const uint16_t *)data)[index];
    case 4: return ((const int32_t *)data)[index];
    default: return ((const int64_t *)data)[index];
    }
}

static value load(const Bigarray *array, uintnat index) {
    ElementKind kind = oxrt_bigarray_kind(array);
    if (kind.parts == 2) {
        value complex = caml_alloc_small(2, Double_array_tag);
        for (int i = 0; i < 2; i++)
            Double_field(complex, i) = oxrt_bigarray_float(array, 2 * index + i);
        return complex;
    }
    if (kind.is_float) return caml_copy_double(oxrt_bigarray_float(array, index));
    int64_t number = oxrt_bigarray_integer(array, index);
    if (kind_of(array) == CAML_BA_INT32) return caml_copy_int32(number);
    if (kind_of(array) == CAML_BA_INT64) return caml_copy_int64(number);
    return kind_of(array) == CAML_BA_NATIVE_INT ? caml_copy_nativeint(number) : Val_long(number);
}

static void store_float(void *data, int width, uintnat index, double number) {
    switch (width) {
    case 2: ((_Float16 *)data)[index] = (_Float16)(float)number; break;
    case 4: ((float *)data)[index] = (float)number; break;
    default: ((double *)data)[index] = number;
    }
}

static void store_integer(void *data, int width, uintnat index, int64_t number) {
    switch (width) {
    case 1: ((int8_t *)data)[index] = (int8_t)number; break;
    case 2: ((int16_t *)data)[index] = (int16_t)number; break;
    case 4: ((int32_t *)data)[index] = (int32_t)number; break;
    default: ((int64_t *)data)[index] = number;
    }
}

static value store(const Bigarray *array, uintnat index, value element) {
    ElementKind kind = oxrt_bigarray_kind(array);
    if (!kind.is_float)
        store_integer(array->data, kind.width, index,
                      Is_long(element) ? Long_val(element) : Int64_val(element));
    for (int i = 0; kind.is_float && i < kind.parts; i++)
        store_float(array->data, kind.width, kind.parts * index + i, Double_field(element, i));
    return Val_unit;
}

static value get(value block, const value *indices, intnat count) {
    const Bigarray *array = Caml_ba_array_val(block);
    if (count != array->num_dims) caml_invalid_argument("Bigarray.get: wrong number of indices");
    return load(array, position(array, indices, count));
}

static value set(value block, const value *indices, intnat count, value element) {
    const Bigarray *array = Caml_ba_array_val(block);
    if (count != array->num_dims) caml_invalid_argument("Bigarray.set: wrong number of indices");
    return store(array, position(array, indices, count), element);
}

value caml_ba_get_1(value block, value i) {
    return get(block, &i, 1);
}

value caml_ba_get_2(value block, value i, value j) {
    return get(block, (value[]){i, j}, 2);
}

value caml_ba_get_3(value block, value i, value j, value k) {
    return get(block, (value[]){i, j, k}, 3);
}

value caml_ba_get_generic(value block, value indices) {
    return get(block, Op_val(indices), Wosize_val(indices));
}

value caml_ba_set_1(value block, value i, value element) {
    return set(block, &i, 1, element);
}

value caml_ba_set_2(value block, value i, value j, value element) {
    return set(block, (value[]){i, j}, 2, element);
}

value caml_ba_set_3(value block, value i, value j, value k, value element) {
    return set(block, (value[]){i, j, k}, 3, element);
}

value caml_ba_set_generic(value block, value indices, value element) {
    return set(block, Op_val(indices), Wosize_val(indices), element);
}

// The filled part doubles at each step.
value caml_ba_fill(value block, value element) {
    const Bigarray *array = Caml_ba_array_val(block);
    uintnat total = caml_ba_byte_size(array);
    if (total > 0) store(array, 0, element);
    for (uintnat done = element_size(array); done < total; done *= 2)
        memcpy((char *)array->data + done, array->data, done < total - done ? done : total - done);
    return Val_unit;
}

value caml_ba_blit(value source_block, value target_block) {
    const Bigarray *source = Caml_ba_array_val(source_block),
                   *target = Caml_ba_array_val(target_block);
    if (source->num_dims != target->num_dims ||
        memcmp(source->dim, target->dim, source->num_dims * sizeof(intnat)) != 0)
        caml_invalid_argument("Bigarray.blit: dimension mismatch");
    memmove(target->data, source->data, caml_ba_byte_size(source));
    return Val_unit;
}

// Views

static value make_view(const Bigarray *parent, uintnat first, intnat rank,
                       const intnat *dimensions) {
    value block = allocate_block(parent->flags, rank, dimensions, false);
    Bigarray *view = Caml_ba_array_val(block);
    view->data = (char *)parent->data + first * element_size(parent);
    view->proxy = parent->proxy;
    if (view->proxy) view->proxy->views++;
    return block;
}

value caml_ba_sub(value block, value first, value count) {
    const Bigarray *array = Caml_ba_array_val(block);
    bool fortran = is_fortran(array);
    intnat rank = array->num_dims, axis = fortran ? rank - 1 : 0, start = Long_val(first) - fortran;
    if (rank == 0 || start < 0 || Long_val(count) < 0 || start + Long_val(count) > array->dim[axis])
        caml_invalid_argument("Bigarray.sub: bad sub-array");
    value view = make_view(array, volume(array->dim + !fortran, rank - 1, start), rank, array->dim);
    Caml_ba_array_val(view)->dim[axis] = Long_val(count);
    return view;
}

value caml_ba_slice(value block, value indices) {
    const Bigarray *array = Caml_ba_array_val(block);
    intnat fixed = Wosize_val(indices);
    if (fixed > array->num_dims) caml_invalid_argument("Bigarray.slice: too many indices");
    return make_view(array, position(array, Op_val(indices), fixed), array->num_dims - fixed,
                     array->dim + (is_fortran(array) ? 0 : fixed));
}

value caml_ba_reshape(value block, value sizes) {
    const Bigarray *array = Caml_ba_array_val(block);
    intnat dimensions[CAML_BA_MAX_NUM_DIMS] = {0};
    intnat rank = read_dimensions(sizes, dimensions, "Bigarray.reshape");
    if (volume(dimensions, rank, 1) != caml_ba_num_elts(array))
        caml_invalid_argument("Bigarray.reshape: size mismatch");
    return make_view(array, 0, rank, dimensions);
}

value caml_ba_change_layout(value block, value layout) {
    const Bigarray *array = Caml_ba_array_val(block);
    if (layout == caml_ba_layout(block)) return block;
    intnat reversed[CAML_BA_MAX_NUM_DIMS] = {0};
    for (intnat i = 0; i < array->num_dims; i++) reversed[i] = array->dim[array->num_dims - 1 - i];
    value view = make_view(array, 0, array->num_dims, reversed);
    Caml_ba_array_val(view)->flags ^= CAML_BA_LAYOUT_MASK;
    return view;
}

// Channels. The block is kept on the stack, so that its data outlives the wait.

value caml_ml_input_bigarray(value channel, value block, value start, value count) {
    CAMLparam1(block);
    char *data = Caml_ba_data_val(block);
    return Val_long(oxrt_channel_read(channel, data + Long_val(start), Long_val(count)));
}

value caml_ml_output_bigarray(value channel, value block, value start, value count) {
    CAMLparam1(block);
    const char *data = Caml_ba_data_val(block);
    oxrt_channel_write(channel, data + Long_val(start), Long_val(count));
    return Val_unit;
}
