#include "formats/c_headers.h"

#include "base/text.h"

/* A name, a number or one other character. Its length is 0 at the end of the text. */
typedef struct token {
    const char *start;
    size_t length;
} token;

static const char *past_comment_or_string(const char *at) {
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] != '"')
        return at;
    at += 1 + strcspn(at + 1, "\"\n");
    return at + (*at == '"');
}

static token after(token last) {
    const char *at = last.start + last.length;
    const char *before;
    do {
        before = at;
        at = past_comment_or_string(at + strspn(at, " \t\r\n\\"));
    } while (at != before);
    size_t length = 0;
    while (cp_is_in_identifier(at[length]))
        length++;
    return (token){at, length ? length : *at != '\0'};
}

#define EACH_TOKEN(name, text)                                                                     \
    for (token name = after((token){(text), 0}); (name).length; (name) = after(name))

static bool is(token word, const char *text) {
    return strncmp(word.start, text, word.length) == 0 && !text[word.length];
}

static bool names_function(token word, const char *prefix) {
    size_t length = strlen(prefix);
    return word.length > length && strncmp(word.start, prefix, length) == 0 &&
           word.start[length] >= 'A' && word.start[length] <= 'Z' &&
           strncmp(word.start + word.length - 2, "_t", 2) != 0;
}

static void add(cp_arena *arena, cp_function_names *functions, token word, const char *suffix) {
    const char *name = cp_concat(arena, cp_copy_n(arena, word.start, word.length), suffix, "");
    if (cp_map_add(arena, &functions->seen, name, name))
        cp_push(arena, &functions->names, name);
}

/* "#define cuMemcpyHtoD __CUDA_API_PTDS(cuMemcpyHtoD_v2)" gives that function two more names. The
 * suffix is for programs whose default stream is per thread. */
static void add_renamed(cp_arena *arena, token macro, const char *prefix,
                        cp_function_names *functions) {
    token value = after(macro);
    const char *suffix = is(value, "__CUDA_API_PTDS")   ? "_ptds"
                         : is(value, "__CUDA_API_PTSZ") ? "_ptsz"
                                                        : "";
    if (*suffix)
        value = after(after(value));
    if (!names_function(macro, prefix) || !names_function(value, prefix))
        return;
    add(arena, functions, value, "");
    add(arena, functions, value, suffix);
}

void cp_header_functions(cp_arena *arena, const char *header, const char *prefix,
                         cp_function_names *functions) {
    bool is_macro = false;
    EACH_TOKEN(word, header) {
        if (is_macro)
            add_renamed(arena, word, prefix, functions);
        else if (names_function(word, prefix) && is(after(word), "("))
            add(arena, functions, word, "");
        is_macro = is(word, "define");
    }
}

/* The N of "MACRO > N", or N - 1 for "MACRO >= N"; else 0. */
static int newest_allowed(token macro) {
    token next = after(macro);
    if (!is(next, ">"))
        return 0;
    next = after(next);
    bool is_included = is(next, "=");
    int number = cp_version_parse((is_included ? after(next) : next).start).number[0];
    return number ? number - is_included : 0;
}

/* Each limit is a condition with an #error after it. Compilers that are built on clang have limits
 * of their own, and clang's is the last. */
cp_compiler_bounds cp_header_compiler_bounds(const char *host_config) {
    cp_compiler_bounds bounds = {0}, pending = {0};
    bool is_directive = false;
    EACH_TOKEN(word, host_config) {
        if (is_directive && is(word, "error")) {
            bounds.gcc = pending.gcc ? pending.gcc : bounds.gcc;
            bounds.clang = pending.clang ? pending.clang : bounds.clang;
        }
        if (is_directive)
            pending = (cp_compiler_bounds){0};
        else if (is(word, "__GNUC__") && !pending.gcc)
            pending.gcc = newest_allowed(word);
        else if (is(word, "__clang_major__") && !pending.clang)
            pending.clang = newest_allowed(word);
        is_directive = is(word, "#");
    }
    return bounds;
}

/* glibc declares these as noexcept since 2.41 and 2.42. A header that declares one with nothing
 * after its parameters contradicts that, and every compilation fails. */
cp_version cp_header_glibc_bound(const char *math_functions) {
    static const struct {
        const char *declaration;
        int last_minor;
    } clashes[] = {{" cospi(double x);", 40}, {" rsqrt(double x);", 41}};
    for (size_t index = 0; index < CP_COUNT(clashes); index++) {
        if (strstr(math_functions, clashes[index].declaration))
            return (cp_version){2, {2, clashes[index].last_minor}};
    }
    return (cp_version){0};
}

/* What follows "#define NAME ", or NULL. */
static const char *definition_of(const char *header, const char *name) {
    for (const char *at = header; (at = strchr(at, '#')) != NULL; at++) {
        const char *rest = cp_after(cp_past_blanks(at + 1), "define");
        rest = rest && rest != cp_past_blanks(rest) ? cp_after(cp_past_blanks(rest), name) : NULL;
        if (rest && rest != cp_past_blanks(rest))
            return cp_past_blanks(rest);
    }
    return NULL;
}

/* The macro's number, or -1. TensorRT defines each as another macro, so one such step is taken. */
static int macro_value(cp_arena *arena, const char *header, const char *name) {
    const char *text = definition_of(header, name);
    if (text && *text != '(' && !cp_is_digit(*text))
        text = definition_of(header, cp_copy_n(arena, text, strcspn(text, " \t\r\n/")));
    cp_version number = cp_version_parse(text ? text + (*text == '(') : NULL);
    return number.count ? number.number[0] : -1;
}

cp_version cp_macros_version(cp_arena *arena, const char *header, const char *macros) {
    cp_version version = {0};
    CP_EACH_WORD(arena, macro, macros) {
        const char *divisors = macro;
        const char *name = cp_next_field(arena, &divisors, "/");
        int value = name ? macro_value(arena, header, name) : -1;
        if (value < 0 || version.count == CP_VERSION_NUMBERS)
            break;
        if (!*divisors)
            version.number[version.count++] = value;
        CP_EACH_FIELD(arena, field, divisors, "/") {
            int divisor = cp_version_parse(field).number[0];
            if (!divisor || version.count == CP_VERSION_NUMBERS)
                break;
            version.number[version.count++] = value / divisor;
            value %= divisor;
        }
    }
    return version;
}

bool cp_defines_all(cp_arena *arena, const char *header, const char *macros) {
    CP_EACH_FIELD(arena, name, macros, " /") {
        const char *text = cp_is_digit(*name) ? "0\n" : definition_of(header, name);
        if (!text || !cp_is_digit(*text) || !strchr(text, '\n'))
            return false;
    }
    return true;
}
