/* What a view leaves out, and which of that the command had before. */
#include "resolve/choice.h"
#include "view/contents.h"

static const char home_variables[] = "CUDA_HOME CUDA_PATH";

static bool is_in_earlier_home(cp_machine *machine, const cp_candidate *copy) {
    CP_EACH_WORD(machine->arena, variable, home_variables) {
        if (cp_disk_is_same(machine, cp_getenv_path(machine, variable), cp_root_of(machine, copy)))
            return true;
    }
    return false;
}

static const char *advice_for(cp_contents *contents, cp_candidate *copy) {
    int major = copy ? cp_major_of(contents->resolver->machine, copy) : 0;
    int own = cp_evidence_of(contents->resolver)->major;
    return major && own && major != own
               ? cp_format(
                     contents->resolver->arena,
                     " The view is for CUDA %d; for CUDA %d, give cupath the option --cuda %d", own,
                     major, major)
               : " To keep it, give cupath the option --sources cuda-home";
}

void cp_leave_out(cp_contents *contents, cp_candidate *copy, const char *reason) {
    cp_machine *machine = contents->resolver->machine;
    cp_arena *arena = machine->arena;
    const char *note =
        cp_phrase(arena, "left out %s (%s): %s", cp_label_of(machine, copy), copy->path, reason);
    cp_push(arena, &contents->notes, note);
    if (contents->is_cached && copy->component->kind == CUPATH_LIB &&
        is_in_earlier_home(machine, copy))
        cp_push(arena, &contents->warnings,
                cp_concat(arena, note, ".", advice_for(contents, copy)));
}

void cp_warn_of_lost_tools(cp_contents *contents) {
    cp_machine *machine = contents->resolver->machine;
    cp_arena *arena = machine->arena;
    CP_EACH_WORD(arena, variable, home_variables) {
        const char *home = cp_getenv_path(machine, variable);
        const char *bin = home ? cp_join(arena, home, "bin") : NULL;
        cp_vector lost = {0};
        for (size_t row = 0; bin && row < cp_component_count; row++) {
            const cp_component *tool = &cp_components[row];
            if (tool->kind == CUPATH_TOOL && tool->file && !contents->chosen[row] &&
                cp_contains(cp_disk_list(machine, bin), tool->file))
                cp_push(arena, &lost, tool);
        }
        const cp_component *first = cp_at(&lost, 0);
        if (!first)
            continue;
        const char *path = cp_join(arena, bin, first->file);
        const char *more = lost.count > 1 ? ", with other tools beside it" : "";
        cp_push(
            arena, &contents->warnings,
            cp_phrase(arena, "%s now names a view that leaves out %s%s.%s", variable, path, more,
                      advice_for(contents,
                                 cp_candidate_new(machine, first, path, CUPATH_SOURCE_CUDA_HOME))));
        return;
    }
}
