/* What the auditor needs of a C library. A second libc in every process would double the cost of
 * starting it, and would have to be found on the very path that the auditor watches. */
#ifndef CP_AUDITOR_SYSTEM_H
#define CP_AUDITOR_SYSTEM_H

#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>

enum {
    LONGEST_PATH = 4096
};

static long call_kernel(long number, long a, long b, long c, long d) {
#if defined(__x86_64__)
    register long fourth __asm__("r10") = d;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth)
                     : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                     x2 __asm__("x2") = c, x3 __asm__("x3") = d;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
    return x0;
#endif
}

#define CALL(name, a, b, c, d) call_kernel(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d))

/* Returns how many bytes it read, or a negative number. */
static long read_file(const char *path, size_t offset, void *bytes, size_t size) {
    long file = CALL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
    if (file < 0)
        return file;
    long count = CALL(pread64, file, bytes, size, offset);
    CALL(close, file, 0, 0, 0);
    return count;
}

static const char *end_of(const char *text) {
    while (*text)
        text++;
    return text;
}

/* What follows `start` in `text`, or NULL if `text` does not begin so. */
static const char *after(const char *text, const char *start) {
    while (*start && *start == *text)
        start++, text++;
    return *start ? NULL : text;
}

/* What follows the first `part` in `text`, or NULL. */
static const char *after_first(const char *text, const char *part) {
    while (*text && !after(text, part))
        text++;
    return after(text, part);
}

/* Where the last element of a path starts. */
static const char *file_name(const char *path) {
    const char *name = end_of(path);
    while (name > path && name[-1] != '/')
        name--;
    return name;
}

/* Start from a length of 0. Text past the room is dropped. */
typedef struct buffer {
    size_t length;
    char text[LONGEST_PATH];
} buffer;

static void append_range(buffer *to, const char *start, const char *end) {
    while (start < end && to->length + 1 < sizeof to->text)
        to->text[to->length++] = *start++;
    to->text[to->length] = '\0';
}

static void append(buffer *to, const char *text) {
    append_range(to, text, end_of(text));
}

static void append_number(buffer *to, size_t number) {
    if (number >= 10)
        append_number(to, number / 10);
    append(to, (char[]){(char)('0' + number % 10), '\0'});
}

/* The number at the start of `text`, which may be NULL. It is hexadecimal after 0x. */
static size_t number_at(const char *text) {
    const char *hexadecimal = text ? after(text, "0x") : NULL;
    size_t base = hexadecimal ? 16 : 10, number = 0;
    for (text = hexadecimal ? hexadecimal : text; text && *text >= '0'; text++) {
        size_t digit = (size_t)(*text <= '9' ? *text - '0' : (*text | ' ') - 'a' + 10);
        if (digit >= base)
            break;
        number = number * base + digit;
    }
    return number;
}

#endif
