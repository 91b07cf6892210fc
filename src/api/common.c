/* The words for the public enums, and strings. */
#include "base/message.h"
#include "catalog/catalog.h"
#include "catalog/spellings.h"

#include <cupath/cupath.h>
#include <stdlib.h>

#define WORD_FOR(words, value) ((size_t)(value) < CP_COUNT(words) ? (words)[value] : NULL)

const char *cupath_version(void) {
    return CUPATH_VERSION;
}

const char *cupath_status_text(cupath_status status) {
    static const char *const texts[] = {
        [CUPATH_OK] = "success",
        [CUPATH_NOT_FOUND] = "not found",
        [CUPATH_BAD_ARGUMENT] = "bad argument",
        [CUPATH_NO_MEMORY] = "out of memory",
        [CUPATH_UNKNOWN_NAME] = "unknown name",
        [CUPATH_BAD_OVERRIDE] = "bad override",
        [CUPATH_LOAD_FAILED] = "cannot be loaded",
        [CUPATH_IO_ERROR] = "input or output error",
        [CUPATH_INTERRUPTED] = "interrupted",
    };
    const char *text = WORD_FOR(texts, status);
    return text ? text : "unknown status";
}

const char *cupath_kind_name(cupath_kind kind) {
    static const char *const words[] = {"lib", "header", "tool", "static", "bitcode"};
    return WORD_FOR(words, kind);
}

const char *cupath_source_name(cupath_source source) {
    static const char *const words[] = {"loaded",       "override",     "wheel",     "conda",
                                        "library-path", "product-home", "cuda-home", "system",
                                        "inferred",     "standard",     "directory"};
    return WORD_FOR(words, source);
}

const char *cupath_verdict_name(cupath_verdict verdict) {
    static const char *const words[] = {"chosen", "shadowed", "rejected"};
    return WORD_FOR(words, verdict);
}

cupath_status cupath_kind_parse(const char *word, cupath_kind *kind, char **error) {
    if (error)
        *error = NULL;
    for (cupath_kind known = 0; word && kind && cupath_kind_name(known); known++) {
        if (cp_spells_kind(word, known)) {
            *kind = known;
            return CUPATH_OK;
        }
    }
    cp_arena arena = {0};
    const char *message =
        cp_phrase(&arena, "'%s' is not a kind; the kinds are lib, header, tool, static and bitcode",
                  word ? word : "");
    if (error && !arena.fault)
        *error = cp_export_string(message);
    cp_arena_free(&arena);
    return CUPATH_BAD_ARGUMENT;
}

const char *cupath_component_name(cupath_kind kind, size_t index) {
    for (size_t row = 0; row < cp_component_count; row++) {
        if (cp_components[row].kind == kind && index-- == 0)
            return cp_components[row].name;
    }
    return NULL;
}

char *cupath_printable(const char *text) {
    cp_arena arena = {0};
    const char *printable = cp_printable(&arena, text ? text : "");
    char *copy = arena.fault ? NULL : cp_export_string(printable);
    cp_arena_free(&arena);
    return copy;
}

void cupath_string_free(char *text) {
    free(text);
}
