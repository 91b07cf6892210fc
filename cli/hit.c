#include "hit.h"

#include "text.h"
#include "tree.h"

#include <stdlib.h>

const cli_option cli_component_options[] = {
    {"--arch", "ARCH", .help = "For bitcode: the GPU architecture, such as sm_90."},
    {0},
};

typedef struct visited {
    const cupath_hit **hits;
    size_t count;
} visited;

static bool first_visit(visited *seen, const cupath_hit *hit) {
    for (size_t i = 0; i < seen->count; i++) {
        if (seen->hits[i] == hit)
            return false;
    }
    seen->hits = (const cupath_hit **)cli_resize((void *)seen->hits, seen->count + 1,
                                                 sizeof(const cupath_hit *));
    seen->hits[seen->count++] = hit;
    return true;
}

/* A version that could not be read must not be shown as unknown. */
static void read_or_exit(const cupath_hit *hit) {
    char *error;
    cupath_status status = cupath_hit_read(hit, &error);
    if (status != CUPATH_OK)
        exit(cli_fail(status, error));
}

#define WRITE_FIELD(name, form, value, reads_disk, meaning) record_##form(writer, #name, value);

static void write_fields(record_writer *writer, const cupath_hit *hit) {
    read_or_exit(hit);
    RECORD_HIT_FIELDS(WRITE_FIELD)
}

static void write_needs(record_writer *writer, const cupath_hit *hit) {
    const cupath_hit *dependency;
    record_open_list(writer, "needs");
    for (size_t i = 0; (dependency = cupath_hit_dependency(hit, i)); i++)
        record_text(writer, NULL, cupath_hit_path(dependency));
    record_close(writer);
}

static void write_dependencies(record_writer *writer, const cupath_hit *hit, visited *seen) {
    const cupath_hit *dependency;
    for (size_t i = 0; (dependency = cupath_hit_dependency(hit, i)); i++) {
        if (!first_visit(seen, dependency))
            continue;
        write_dependencies(writer, dependency, seen);
        record_open_map(writer, NULL);
        write_fields(writer, dependency);
        write_needs(writer, dependency);
        record_close(writer);
    }
}

/* All that `hit` brings with it, each once and after its own dependencies. Each of these, like
 * `hit`, lists its direct ones' paths in "needs". */
static void write_all_dependencies(record_writer *writer, const cupath_hit *hit) {
    visited seen = {0};
    write_needs(writer, hit);
    record_open_list(writer, "dependencies");
    write_dependencies(writer, hit, &seen);
    record_close(writer);
    free((void *)seen.hits);
}

void record_hit(record_writer *writer, const char *key, const cupath_hit *hit) {
    if (!hit) {
        record_text(writer, key, NULL);
        return;
    }
    /* Only the candidates of an explanation have a reason. */
    bool is_candidate = *cupath_hit_reason(hit);
    record_open_map(writer, key);
    write_fields(writer, hit);
    if (is_candidate) {
        RECORD_CANDIDATE_FIELDS(WRITE_FIELD)
    }
    if (is_candidate ? cupath_hit_verdict(hit) == CUPATH_CHOSEN : cupath_hit_handle(hit) != NULL)
        write_all_dependencies(writer, hit);
    record_close(writer);
}

char *cli_hit_summary(const cupath_hit *hit) {
    read_or_exit(hit);
    const char *version = cupath_hit_version(hit);
    const char *variable = cupath_hit_variable(hit);
    char cuda[32] = "";
    if (cupath_hit_cuda(hit) != 0)
        snprintf(cuda, sizeof cuda, "CUDA %d, ", cupath_hit_cuda(hit));
    return cli_format("%s%s%s%s%s%s", version ? version : "", version ? ", " : "", cuda,
                      cupath_source_name(cupath_hit_source(hit)), variable ? " by " : "",
                      variable ? variable : "");
}

static void draw(const cli_terminal *out, const cli_branch *branch, const cupath_hit *hit,
                 visited *seen) {
    bool expand = first_visit(seen, hit);
    char *summary = expand ? cli_hit_summary(hit) : NULL;
    char *label = cli_format("%s (%s)", cupath_hit_name(hit), expand ? summary : "as above");
    const cupath_hit *dependency = expand ? cupath_hit_dependency(hit, 0) : NULL;
    cli_tree_node(out, branch, dependency != NULL, expand ? CLI_BOLD : CLI_DIM, label,
                  expand ? cupath_hit_path(hit) : NULL);
    free(label);
    free(summary);
    for (size_t i = 1; dependency; i++) {
        const cupath_hit *next = cupath_hit_dependency(hit, i);
        draw(out, &(cli_branch){branch, next == NULL}, dependency, seen);
        dependency = next;
    }
}

void cli_hit_tree(const cli_terminal *out, const cupath_hit *hit) {
    visited seen = {0};
    draw(out, NULL, hit, &seen);
    free((void *)seen.hits);
}

cupath_status cli_kind(const cli_call *call, cupath_kind *kind, char **error) {
    return call->operand_count > 1 ? cupath_kind_parse(call->operands[0], kind, error)
                                   : cupath_kind_of(call->operands[0], kind, error);
}
