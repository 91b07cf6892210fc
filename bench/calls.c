/* Takes the words of a cupath command, makes the public call behind it on a new context, and prints
 * the seconds that both took. Options come first, as --root=, --python= or --node=. `repeat KIND
 * NAME` prints those of a cached find. */
#include "clock.h"

#include <cupath/cupath.h>
#include <stdio.h>
#include <string.h>

enum {
    REPEATS = 100000,
    MOST_NODES = 1000
};

static cupath_status find(cupath_context *context, cupath_kind kind, const char *name, int times) {
    cupath_status status = CUPATH_OK;
    while (times-- > 0) {
        cupath_hit *hit;
        status = cupath_find(context, kind, name, NULL, &hit, NULL);
        cupath_hit_free(hit);
    }
    return status;
}

static cupath_status explain_code(const char *wanted) {
    const char *code, *cause, *remedy;
    for (size_t index = 0; (code = cupath_code_at(index, &cause, &remedy)) != NULL; index++) {
        if (strcmp(code, wanted) == 0 && cupath_code_example(index))
            return CUPATH_OK;
    }
    return CUPATH_UNKNOWN_NAME;
}

/* Returns the words after the options. */
static char **take_options(char **words, cupath_options *options) {
    static const char *nodes[MOST_NODES + 1];
    options->nodes = nodes;
    for (size_t count = 0; *words && strchr(*words, '='); words++) {
        const char *value = strchr(*words, '=') + 1;
        if (strncmp(*words, "--root=", strlen("--root=")) == 0)
            options->root = value;
        else if (strncmp(*words, "--python=", strlen("--python=")) == 0)
            options->python = value;
        else if (count < MOST_NODES)
            nodes[count++] = value;
    }
    return words;
}

/* Results are left for the process's end to free, as the command leaves them. */
static cupath_status call(cupath_context *context, char **words) {
    static union {
        cupath_hit *hit;
        cupath_list *list;
        cupath_explanation *explanation;
        cupath_diagnosis *diagnosis;
        cupath_forecast *forecast;
        cupath_comparison *comparison;
        cupath_view *view;
        char *text;
    } result;
    const char *name = words[0];
    cupath_kind kind = CUPATH_LIB;
    bool has_kind = words[1] && cupath_kind_parse(words[1], &kind, NULL) == CUPATH_OK;
    if (strcmp(name, "find") == 0 && has_kind)
        return find(context, kind, words[2], 1);
    if (strcmp(name, "repeat") == 0 && has_kind)
        return find(context, kind, words[2], REPEATS);
    if (strcmp(name, "explain") == 0 && has_kind)
        return cupath_explain(context, kind, words[2], NULL, &result.explanation, NULL);
    if (strcmp(name, "explain") == 0 && words[1])
        return explain_code(words[1]);
    if (strcmp(name, "load") == 0)
        return cupath_load(context, words[1], &result.hit, NULL);
    if (strcmp(name, "list") == 0)
        return cupath_find_all(context, &result.list, NULL);
    if (strcmp(name, "doctor") == 0)
        return cupath_doctor(context, &result.diagnosis, NULL);
    if (strcmp(name, "check") == 0 && words[1] && strcmp(words[1], "-r") == 0)
        return cupath_check_requirements(context, (const char *const *)words + 2, NULL, 0,
                                         &result.forecast, NULL);
    if (strcmp(name, "check") == 0)
        return cupath_check(context, (const char *const *)words + 1, NULL, NULL, &result.forecast,
                            NULL);
    if (strcmp(name, "freeze") == 0)
        return cupath_freeze(context, &result.text, NULL);
    if (strcmp(name, "verify") == 0)
        return cupath_verify(context, words[1], &result.comparison, NULL);
    if (strcmp(name, "view") == 0)
        return cupath_view_make(context, words[1], &result.view, NULL);
    if (strcmp(name, "env") == 0)
        return cupath_view_cached(context, NULL, &result.view, NULL);
    return CUPATH_BAD_ARGUMENT;
}

int main(int count, char **words) {
    static cupath_context *context;
    cupath_options options = {.size = sizeof options};
    words = take_options(words + 1, &options);
    double start = seconds_now();
    if (count < 2 || !*words || cupath_context_new(&options, &context, NULL) != CUPATH_OK)
        return 2;
    cupath_status status = call(context, words);
    printf("%.12f\n", (seconds_now() - start) / (strcmp(*words, "repeat") == 0 ? REPEATS : 1));
    return status != CUPATH_OK && status != CUPATH_NOT_FOUND;
}
