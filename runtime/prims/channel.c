#include "prims/channel.h"

#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/threads.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "prims/compare.h"
#include "prims/system.h"
#include "prims/text.h"
#include "sched/lock.h"

enum { BUFFER_SIZE = 65536, CLOSED = -1 };

// The bytes from `start` to `end` wait to be read, or to be written.
typedef struct Channel {
    OxrtLock lock; // Guards everything but the links.
    int descriptor;
    bool is_output, is_unbuffered;
    size_t start, end;
    off_t offset;         // Of the next transfer. If it cannot seek, the bytes that have passed.
    bool is_placed;       // False for a standard channel, until its offset is first needed.
    bool reads_at_offset; // An input of our own that can seek: the descriptor's offset is not used.
    char *buffer;
    struct Channel *next, **link; // In `open_outputs`, if `link` is set.
} Channel;

// Opened files that must be flushed at exit. Take this lock before a channel's.
static Channel *open_outputs;
static OxrtLock open_outputs_lock;

// What closed channels share. A write that was interrupted by the closing may still go here.
static char closed_buffer[BUFFER_SIZE];

static Channel *channel_of(value block) {
    return (Channel *)Field(block, 1);
}

// An output that was never closed outlives its block, to be flushed at exit.
static void finalise(value block) {
    Channel *channel = channel_of(block);
    if (channel->link) return;
    if (channel->descriptor != CLOSED) free(channel->buffer);
    free(channel);
}

static int compare_addresses(value left, value right) {
    return OXRT_ORDER(channel_of(left), channel_of(right));
}

static intnat hash_address(value block) {
    return (intnat)channel_of(block);
}

static const struct custom_operations operations = {.identifier = "_chan",
                                                    .finalize = finalise,
                                                    .compare = compare_addresses,
                                                    .hash = hash_address};

// The standard channels and their blocks are static, so they cost nothing at start-up.

static char standard_buffers[3][BUFFER_SIZE];

static Channel standard[] = {
    {.descriptor = STDIN_FILENO, .buffer = standard_buffers[0]},
    {.descriptor = STDOUT_FILENO, .buffer = standard_buffers[1], .is_output = true},
    {.descriptor = STDERR_FILENO, .buffer = standard_buffers[2], .is_output = true}};

static bool is_standard(const Channel *channel) {
    return (uintptr_t)channel - (uintptr_t)standard < sizeof standard;
}

#define DEFINE_STANDARD(name, descriptor)                                                          \
    value name(CAMLunused value unit) {                                                            \
        static const value block[] = {Make_header(2, Custom_tag), (value) & operations,            \
                                      (value) & standard[descriptor]};                             \
        return (value) & block[1];                                                                 \
    }

DEFINE_STANDARD(oxrt_stdin, STDIN_FILENO)
DEFINE_STANDARD(oxrt_stdout, STDOUT_FILENO)
DEFINE_STANDARD(oxrt_stderr, STDERR_FILENO)

// The block stays on the stack until `release`, so it cannot be finalised while in use.
static inline Channel *acquire(value block) {
    Channel *channel = channel_of(block);
    oxrt_lock(&channel->lock);
    return channel;
}

static inline void release(value block) {
    oxrt_unlock(&channel_of(block)->lock);
}

CAMLnoret static void fail(Channel *channel, int error) {
    oxrt_unlock(&channel->lock);
    oxrt_raise_system_error(error, NULL);
}

// Returns only if the call that failed should be made again.
static void recover(Channel *channel, int error) {
    if (error != EINTR) fail(channel, error);
    oxrt_unlock(&channel->lock);
    caml_process_pending_actions();
    oxrt_lock(&channel->lock);
}

// One read or write. Gives the number of bytes, or minus the error. The C library's wrappers would
// spend atomic operations on thread cancellation.
static ssize_t transfer(Channel *channel, char *bytes, size_t count) {
    caml_enter_blocking_section();
    long call = channel->is_output ? SYS_write : channel->reads_at_offset ? SYS_pread64 : SYS_read;
    ssize_t done = syscall(call, channel->descriptor, bytes, count, channel->offset);
    if (done < 0) done = -errno;
    caml_leave_blocking_section();
    if (done > 0) channel->offset += done;
    return done;
}

// Output

// Gives 0 or an error.
static int try_to_drain(Channel *channel) {
    while (channel->start < channel->end) {
        ssize_t done =
            transfer(channel, channel->buffer + channel->start, channel->end - channel->start);
        if (done < 0) return -done;
        channel->start += done;
    }
    channel->start = channel->end = 0;
    return 0;
}

static void drain(Channel *channel) {
    for (int error; (error = try_to_drain(channel));) recover(channel, error);
}

static inline void put(Channel *channel, const char *bytes, size_t count) {
    if (channel->descriptor == CLOSED && count > 0) fail(channel, EBADF);
    for (size_t room; count > (room = BUFFER_SIZE - channel->end); bytes += room, count -= room) {
        memcpy(channel->buffer + channel->end, bytes, room);
        channel->end = BUFFER_SIZE;
        drain(channel);
    }
    memcpy(channel->buffer + channel->end, bytes, count);
    channel->end += count;
    if (channel->is_unbuffered) drain(channel);
}

void oxrt_channel_write(value block, const char *bytes, size_t count) {
    put(acquire(block), bytes, count);
    release(block);
}

value caml_ml_output(value block, value bytes, value start, value count) {
    oxrt_channel_write(block, &Byte(bytes, Long_val(start)), Long_val(count));
    return Val_unit;
}

value oxrt_output_string(value block, value string) {
    oxrt_channel_write(block, String_val(string), caml_string_length(string));
    return Val_unit;
}

value caml_ml_output_char(value block, value c) {
    put(acquire(block), (char[]){Int_val(c)}, 1);
    release(block);
    return Val_unit;
}

value caml_ml_output_int(value block, value number) {
    uint32_t big_endian = __builtin_bswap32(Long_val(number));
    oxrt_channel_write(block, (const char *)&big_endian, sizeof big_endian);
    return Val_unit;
}

// Lines that threads print at once do not mix.
value oxrt_output_line(value block, value string) {
    Channel *channel = acquire(block);
    put(channel, String_val(string), caml_string_length(string));
    put(channel, "\n", 1);
    drain(channel);
    release(block);
    return Val_unit;
}

value caml_ml_flush(value block) {
    drain(acquire(block));
    release(block);
    return Val_unit;
}

static void flush_quietly(Channel *channel) {
    oxrt_lock(&channel->lock);
    while (try_to_drain(channel) == EINTR) continue;
    oxrt_unlock(&channel->lock);
}

value oxrt_flush_all(CAMLunused value unit) {
    oxrt_lock(&open_outputs_lock);
    for (Channel *channel = open_outputs; channel; channel = channel->next) flush_quietly(channel);
    oxrt_unlock(&open_outputs_lock);
    flush_quietly(&standard[STDOUT_FILENO]);
    flush_quietly(&standard[STDERR_FILENO]);
    return Val_unit;
}

value caml_ml_set_buffered(value block, value wanted) {
    Channel *channel = acquire(block);
    channel->is_unbuffered = !Bool_val(wanted);
    if (channel->is_unbuffered) drain(channel);
    release(block);
    return Val_unit;
}

value caml_ml_is_buffered(value block) {
    return Val_bool(!channel_of(block)->is_unbuffered);
}

// Input

// How many bytes wait in the buffer, once it is refilled if empty.
static inline size_t available(Channel *channel) {
    while (channel->start == channel->end) {
        ssize_t done = transfer(channel, channel->buffer, BUFFER_SIZE);
        if (done == 0) return 0;
        if (done > 0) {
            channel->start = 0;
            return channel->end = done;
        }
        recover(channel, -done);
    }
    return channel->end - channel->start;
}

// As in OCaml, a seek back after lines or blocks have run out reads the file afresh.
static size_t available_or_reset(Channel *channel) {
    size_t count = available(channel);
    if (count == 0) channel->start = channel->end = 0;
    return count;
}

static size_t read_buffered(Channel *channel, char *bytes, size_t count) {
    size_t waiting = available_or_reset(channel);
    if (count > waiting) count = waiting;
    memcpy(bytes, channel->buffer + channel->start, count);
    channel->start += count;
    return count;
}

size_t oxrt_channel_read(value block, char *bytes, size_t count) {
    if (count == 0) return 0;
    Channel *channel = acquire(block);
    // A long read goes round an empty buffer. If it fails, the other way deals with the error.
    bool is_direct = count >= BUFFER_SIZE && channel->start == channel->end;
    if (is_direct) channel->start = channel->end = 0;
    ssize_t done = is_direct ? transfer(channel, bytes, count) : -1;
    if (done < 0) done = (ssize_t)read_buffered(channel, bytes, count);
    release(block);
    return done;
}

size_t oxrt_channel_read_fully(value block, char *bytes, size_t count) {
    size_t total = 0;
    for (size_t got; (got = oxrt_channel_read(block, bytes + total, count - total));) total += got;
    return total;
}

static void read_exactly(value block, char *bytes, size_t count) {
    if (oxrt_channel_read_fully(block, bytes, count) < count) caml_raise_end_of_file();
}

value caml_ml_input(value block, value bytes, value start, value count) {
    return Val_long(oxrt_channel_read(block, &Byte(bytes, Long_val(start)), Long_val(count)));
}

value oxrt_input_exactly(value block, value bytes, value start, value count) {
    read_exactly(block, &Byte(bytes, Long_val(start)), Long_val(count));
    return Val_unit;
}

value caml_ml_input_char(value block) {
    Channel *channel = acquire(block);
    int c = available(channel) ? (unsigned char)channel->buffer[channel->start++] : -1;
    release(block);
    if (c < 0) caml_raise_end_of_file();
    return Val_long(c);
}

value caml_ml_input_int(value block) {
    uint32_t big_endian = 0;
    read_exactly(block, (char *)&big_endian, sizeof big_endian);
    return Val_long((int32_t)__builtin_bswap32(big_endian));
}

// Moves bytes up to a newline, or as many as fit without allocating under the lock.
// Returns whether the line is over.
static bool continue_line(value block, OxrtText *line) {
    size_t room = line->capacity - line->length;
    Channel *channel = acquire(block);
    size_t count = available_or_reset(channel);
    if (count > room) count = room;
    const char *first = channel->buffer + channel->start, *newline = memchr(first, '\n', count);
    if (newline) count = newline - first;
    oxrt_text_add(line, first, count);
    channel->start += count + (newline != NULL);
    release(block);
    if (!newline && line->length == 0) caml_raise_end_of_file();
    return newline || count == 0;
}

value oxrt_input_line(value block) {
    OxrtText line;
    oxrt_text_init(&line);
    while (!continue_line(block, &line)) oxrt_text_room(&line, 1);
    return oxrt_text_finish(&line);
}

// Positions

static off_t offset_of(Channel *channel) {
    if (!channel->is_placed) {
        off_t offset = lseek(channel->descriptor, 0, SEEK_CUR);
        if (offset >= 0) channel->offset = offset;
        channel->is_placed = true;
    }
    return channel->offset;
}

static off_t seek(Channel *channel, off_t offset, int origin) {
    off_t reached = lseek(channel->descriptor, offset, origin);
    if (reached < 0) fail(channel, errno);
    channel->reads_at_offset = !channel->is_output && !is_standard(channel);
    return reached;
}

value oxrt_channel_position(value block) {
    Channel *channel = acquire(block);
    off_t waiting = channel->end - channel->start;
    off_t position = offset_of(channel) + (channel->is_output ? waiting : -waiting);
    release(block);
    return Val_long(position);
}

// An input's buffer still has the `end` bytes that came before its offset.
value oxrt_channel_seek(value block, value position) {
    Channel *channel = acquire(block);
    if (channel->is_output) drain(channel);
    size_t distance = offset_of(channel) - Long_val(position);
    if (channel->end > 0 && distance <= channel->end) {
        channel->start = channel->end - distance;
    } else {
        if (!channel->reads_at_offset || Unsigned_long_val(position) > INT32_MAX)
            seek(channel, Long_val(position), SEEK_SET);
        channel->offset = Long_val(position);
        channel->start = channel->end = 0;
    }
    release(block);
    return Val_unit;
}

value oxrt_channel_length(value block) {
    Channel *channel = acquire(block);
    off_t offset = offset_of(channel), length = seek(channel, 0, SEEK_END);
    if (!channel->reads_at_offset && length != offset) seek(channel, offset, SEEK_SET);
    release(block);
    return Val_long(length);
}

// A guess at how much is left to read, which is zero only at the end.
value oxrt_channel_remaining(value block) {
    Channel *channel = acquire(block);
    size_t count = available(channel);
    struct stat file;
    if (count > 0 && channel->end == BUFFER_SIZE && fstat(channel->descriptor, &file) == 0 &&
        file.st_size > offset_of(channel))
        count += file.st_size - channel->offset;
    release(block);
    return Val_long(count);
}

value caml_sys_isatty(value block) {
    return Val_bool(isatty(channel_of(block)->descriptor));
}

// Opening and closing

static void list_output(Channel *channel) {
    oxrt_lock(&open_outputs_lock);
    channel->next = open_outputs;
    if (channel->next) channel->next->link = &channel->next;
    channel->link = &open_outputs;
    open_outputs = channel;
    oxrt_unlock(&open_outputs_lock);
}

static void unlist_output(Channel *channel) {
    oxrt_lock(&open_outputs_lock);
    if (channel->link) {
        *channel->link = channel->next;
        if (channel->next) channel->next->link = channel->link;
        channel->link = NULL;
    }
    oxrt_unlock(&open_outputs_lock);
}

static value open_channel(value flags, value permissions, value path, bool is_output) {
    // In the order of the constructors of Stdlib.open_flag.
    static const int system_flags[] = {
        O_RDONLY, O_WRONLY, O_APPEND | O_WRONLY, O_CREAT, O_TRUNC, O_EXCL, 0, 0, O_NONBLOCK};
    int mode = caml_convert_flag_list(flags, system_flags) | O_CLOEXEC;
    const char *name = oxrt_path(path);
    caml_enter_blocking_section();
    int descriptor = open(name, mode, Int_val(permissions)), error = errno;
    caml_leave_blocking_section();
    if (descriptor < 0) oxrt_raise_system_error(error, name);

    // Closing frees the buffer, and the system limits how many files are left open.
    Channel *channel = caml_stat_alloc(sizeof *channel);
    *channel = (Channel){.descriptor = descriptor,
                         .is_output = is_output,
                         .is_placed = true,
                         .buffer = caml_stat_alloc(BUFFER_SIZE)};
    value block = caml_alloc_custom_mem(&operations, sizeof channel, sizeof *channel);
    Field(block, 1) = (value)channel;
    if (is_output) list_output(channel);
    return block;
}

value oxrt_open_in(value flags, value permissions, value path) {
    return open_channel(flags, permissions, path, false);
}

value oxrt_open_out(value flags, value permissions, value path) {
    return open_channel(flags, permissions, path, true);
}

// Gives 0 or the first error. The file is closed either way.
static int close_channel(value block) {
    unlist_output(channel_of(block));
    Channel *channel = acquire(block);
    int error = 0;
    while (channel->is_output && (error = try_to_drain(channel)) == EINTR) continue;
    if (channel->descriptor != CLOSED && close(channel->descriptor) < 0 && !error) error = errno;
    if (channel->descriptor != CLOSED && !is_standard(channel)) free(channel->buffer);
    channel->buffer = closed_buffer;
    channel->descriptor = CLOSED;
    channel->reads_at_offset = false;
    channel->start = channel->end = 0;
    release(block);
    return error;
}

value oxrt_channel_close(value block) {
    int error = close_channel(block);
    if (error) oxrt_raise_system_error(error, NULL);
    return Val_unit;
}

value oxrt_channel_close_quietly(value block) {
    close_channel(block);
    return Val_unit;
}
