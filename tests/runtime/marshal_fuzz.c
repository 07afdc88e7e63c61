// A libFuzzer target for the Marshal reader: see scripts/fuzz-marshal. Any message must either be
// refused with an exception, or give a value that the collector and the writer can walk.
#include "prims/marshal.h"
#include "support.h"

#include <string.h>

typedef struct {
    char *bytes;
    size_t length;
} Message;

void run_tests(void) {}

static value read_and_write(value captured, value unit) {
    const Message *message = (const Message *)(captured - 1);
    value data = caml_input_value_from_block(message->bytes, (intnat)message->length);
    caml_output_value_to_string(data, Val_emptylist);
    return unit;
}

// The first byte is the count of objects, or 255 if the input has a header of its own. From 128 up
// it stands for as many as there could be, which can make the message a long one.
static Message frame(const uint8_t *input, size_t size) {
    const uint32_t header[] = {__builtin_bswap32(MAGIC_SMALL), __builtin_bswap32(size - 1),
                               __builtin_bswap32(input[0] < 128 ? input[0] : size - 1), 0, 0};
    size_t header_size = input[0] == UINT8_MAX ? 0 : sizeof header;
    Message message = {malloc(header_size + size - 1), header_size + size - 1};
    memcpy(mempcpy(message.bytes, header, header_size), input + 1, size - 1);
    return message;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    if (size < 2) return 0;
    caml_startup((char *[]){"marshal", NULL});
    Message message = frame(input, size);
    caml_callback_exn(new_closure(read_and_write, (value)&message + 1), Val_unit);
    free(message.bytes);
    return 0;
}
