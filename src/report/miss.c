#include "report/miss.h"

#include "fix/toolchain.h"

enum {
    MOST_SHOWN = 8
};

static const char *headline(cp_resolver *resolver, const cp_search *search) {
    static const char *const nouns[] = {"library", "headers of", "tool", "static library",
                                        "bitcode library"};
    const cp_component *component = search->component;
    cp_arena *arena = resolver->arena;
    const char *asked = cp_cuda_asked_for(arena, resolver->config);
    return cp_phrase(arena, "cannot find %s %s %s%s%s",
                     search->candidates.count ? "a usable copy of the" : "the",
                     nouns[component->kind],
                     search->file_name ? search->file_name : component->name,
                     search->arch ? cp_concat(arena, " for sm_", search->arch, "") : "",
                     asked ? cp_concat(arena, " for CUDA ", asked, "") : "");
}

static void add_rejections(cp_arena *arena, const cp_search *search, cp_vector *lines) {
    if (search->candidates.count)
        cp_push(arena, lines, "Rejected:");
    CP_EACH(const cp_candidate, candidate, &search->candidates) {
        if (candidate_index == MOST_SHOWN) {
            cp_push(arena, lines,
                    cp_format(arena, "  and %zu more", search->candidates.count - MOST_SHOWN));
            break;
        }
        cp_push(arena, lines,
                cp_phrase(arena, "  %s (%s): %s", candidate->path,
                          cupath_source_name(candidate->source), candidate->reason));
    }
}

static void add_places(cp_resolver *resolver, const cp_search *search, cp_vector *lines) {
    cp_arena *arena = resolver->arena;
    cp_vector idle = {0};
    cp_push(arena, lines, "Looked in:");
    for (cupath_source source = CUPATH_SOURCE_WHEEL; cupath_source_name(source); source++) {
        cp_vector roots = {0};
        size_t more = 0;
        CP_EACH(const cp_place, place, &search->places) {
            if (place->source == source && roots.count == MOST_SHOWN)
                more++;
            else if (place->source == source)
                cp_push_unique(arena, &roots, place->root);
        }
        if (more)
            cp_push(arena, &roots, cp_format(arena, "and %zu more", more));
        if (roots.count)
            cp_push(arena, lines,
                    cp_phrase(arena, "  %s: %s", cupath_source_name(source),
                              cp_join_all(arena, &roots, ", ")));
        else if (search->sources & 1U << source && source != CUPATH_SOURCE_DIRECTORY)
            cp_push(arena, &idle, cupath_source_name(source));
    }
    if (idle.count)
        cp_push(arena, lines,
                cp_phrase(arena, "  %s: no place to look", cp_join_all(arena, &idle, ", ")));
    CP_EACH(const cp_unreachable, place, &resolver->machine->unreachable) {
        cp_push(arena, lines,
                cp_phrase(arena, "  (%s was skipped: %s)", place->path, place->reason));
    }
    if (search->sources != CP_ALL_SOURCES)
        cp_push(arena, lines, "  (the other sources are switched off)");
}

/* Each line is whole: after it a kernel compiles. */
static bool add_toolchain(cp_resolver *resolver, const cp_component *component, cp_vector *lines) {
    cp_arena *arena = resolver->arena;
    cp_version release = cp_release_to_compile_with(resolver);
    cp_vector wheels = cp_toolchain_wheels(resolver, component, release);
    cp_vector specs = cp_toolchain_conda(resolver, component, release);
    /* Narrows them to what the installed packages allow. */
    cp_obstacle_to_install(resolver->machine, &wheels);
    if (wheels.count)
        cp_push(arena, lines, cp_pip_hint(resolver->machine, wheels, NULL));
    if (specs.count)
        cp_push(arena, lines, cp_conda_hint(resolver->machine, specs));
    return wheels.count || specs.count;
}

static void add_advice(cp_resolver *resolver, const cp_search *search, cp_vector *lines) {
    cp_arena *arena = resolver->arena;
    const cp_component *component = search->component;
    if (component->product->flags & CP_DRIVER) {
        cp_push(arena, lines,
                "It comes with the NVIDIA driver: install that, or start the container with access "
                "to the GPU.");
        return;
    }
    const cp_candidate *broken = NULL;
    CP_EACH(const cp_candidate, candidate, &search->candidates) {
        if (!broken && candidate->flaw != CP_FLAW_EXCLUDED && candidate->flaw != CP_FLAW_STUB)
            broken = candidate;
    }
    if (broken && broken->lacking_foreign) {
        cp_push(arena, lines,
                cp_phrase(arena,
                          CP_PER_OS("Install or update %s with the system's package manager.",
                                    "Install or update %s, in a directory on PATH."),
                          broken->lacking_foreign));
        return;
    }
    if (!broken && cp_is_for_compiling(component) && add_toolchain(resolver, component, lines))
        return;
    int major = cp_major_to_install(resolver);
    const char *option = NULL;
    if (broken && broken->lacking && cp_is_listed(broken->lacking)) {
        component = broken->lacking;
        major = broken->major ? broken->major : major;
        option = "--upgrade";
    } else if (broken && broken->source == CUPATH_SOURCE_WHEEL && broken->flaw != CP_FLAW_GLIBC &&
               broken->flaw != CP_FLAW_HEADER_MAJOR) {
        option = "--force-reinstall --no-deps";
    }
    const char *wheel = cp_wheel_to_install(arena, component, major);
    const char *conda = cp_conda_package_to_install(arena, component, major);
    if (wheel)
        cp_push(arena, lines, cp_wheel_hint(resolver->machine, wheel, option));
    if (conda)
        cp_push(arena, lines,
                cp_conda_hint(resolver->machine,
                              CP_LIST(arena, conda, cp_format(arena, "cuda-version=%d", major))));
    if (!wheel && !conda && cp_is_listed(component))
        cp_push(arena, lines, "No wheel or conda package is known for it: install it from NVIDIA.");
}

cupath_status cp_describe_miss(cp_resolver *resolver, cp_search *search, bool is_brief,
                               const char **message) {
    cp_arena *arena = resolver->arena;
    const cp_candidate *override = cp_override_of(resolver, search);
    if (override) {
        *message = cp_phrase(arena, "%s=%s cannot be used: %s", override->variable, override->path,
                             override->reason);
        return CUPATH_BAD_OVERRIDE;
    }
    if (!search->component->file) {
        *message = cp_phrase(arena, "%s does not exist for this platform", search->component->name);
        return CUPATH_NOT_FOUND;
    }
    cp_vector lines = {0};
    cp_push(arena, &lines, headline(resolver, search));
    if (!is_brief) {
        add_rejections(arena, search, &lines);
        add_places(resolver, search, &lines);
    }
    if (search->other_arches.count)
        cp_push(
            arena, &lines,
            cp_phrase(arena,
                      "It is installed only for these architectures, so choose one with --arch: %s",
                      cp_join_all(arena, &search->other_arches, ", ")));
    else
        add_advice(resolver, search, &lines);
    *message = cp_join_all(arena, &lines, "\n");
    return CUPATH_NOT_FOUND;
}

void cp_fail_with_miss(cp_resolver *resolver, cp_search *search) {
    if (resolver->arena->fault)
        return;
    const char *message;
    cupath_status status = cp_describe_miss(resolver, search, false, &message);
    cp_fail(resolver->arena, status, message);
}

cp_candidate *cp_choose_for_set(cp_resolver *resolver, cp_search *search) {
    cp_candidate *choice = cp_choose(resolver, search);
    const char *hidden = cp_hidden_choice(resolver, search);
    if (hidden)
        cp_fail(resolver->arena, CUPATH_IO_ERROR, hidden);
    if (!choice && cp_override_of(resolver, search))
        cp_fail_with_miss(resolver, search);
    return choice;
}

cp_candidate *cp_choose_or_fail(cp_resolver *resolver, cp_search *search) {
    cp_candidate *choice = cp_choose_for_set(resolver, search);
    if (search && !choice)
        cp_fail_with_miss(resolver, search);
    return choice;
}
