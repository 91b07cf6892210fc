/* The libraries that a command's programs, their plug-ins and its Python's packages have of their
 * own. Without the auditor, a view on LD_LIBRARY_PATH would take their place. */
#include "judge/judge.h"
#include "judge/plugins.h"
#include "sources/python.h"
#include "view/contents.h"

static void add_copy(cp_contents *contents, cp_view_library *slot, const char *path) {
    cp_push_unique(contents->resolver->arena, &slot->own_copies, path);
}

/* Any file may open any library by name, but NVIDIA's are known to keep to what they link. */
static void add_run_path_copies(cp_contents *contents, const cp_attempt *attempt) {
    CP_EACH(const cp_object, object, &attempt->map.objects) {
        bool is_nvidias = cp_library_of_file(cp_basename(object->file->path)) != NULL;
        CP_EACH(cp_view_library, slot, &contents->libraries) {
            if (is_nvidias && !cp_contains(&object->file->binary.needed, slot->soname))
                continue;
            cp_pick pick = cp_loader_pick(&attempt->map.loader, &object->importer, slot->soname);
            if (pick.file && pick.route && cp_equal(pick.route, "RUNPATH"))
                add_copy(contents, slot, pick.file->path);
        }
    }
}

static void add_programs(cp_judge *judge, const cp_vector *programs, cp_vector *subjects) {
    CP_EACH(const char, path, programs) {
        cp_subject *subject = cp_subject_new(judge, NULL, (cp_package_contents){0});
        if (!subject)
            return;
        subject->is_named_file = true;
        const cp_attempt *attempt =
            cp_judge_file(subject, cp_inspect(judge->machine, CUPATH_LIB, path), CP_AT_START);
        if (attempt)
            cp_need_plugins(subject, attempt);
        cp_judge_needs(subject);
        cp_push(judge->arena, subjects, subject);
    }
}

/* On a machine of its own, so that the memo does not rest on every file of every package. */
static void ask_judge(cp_contents *contents, const cp_config *config, const cp_vector *programs,
                      cp_map *asked) {
    cp_resolver *outer = contents->resolver, *resolver = cp_resolver_within(outer, config);
    if (!resolver)
        return;
    const cp_vector *sites = &cp_python_of(resolver->machine)->path;
    bool is_new = cp_map_add(outer->arena, asked, cp_join_all(outer->arena, sites, "\n"), resolver);
    cp_judge *judge = is_new ? cp_judge_new(resolver) : NULL;
    cp_vector subjects = {0};
    if (judge) {
        cp_extend(outer->arena, &subjects, *cp_judge_packages(judge));
        add_programs(judge, programs, &subjects);
    }
    CP_EACH(const cp_subject, subject, &subjects) {
        CP_EACH(const cp_attempt, attempt, &subject->attempts) {
            add_run_path_copies(contents, attempt);
        }
    }
    /* Installing a package changes one of these, so they stand for all that was read. */
    CP_EACH(const char, site, sites) {
        cp_disk_list(outer->machine, site);
    }
    cp_machine_end(resolver->machine);
}

/* No file names the plug-ins that a program opens by path, but their libraries lie near it. */
static void add_copies_near(cp_contents *contents, const cp_vector *programs) {
    cp_machine *machine = contents->resolver->machine;
    cp_arena *arena = machine->arena;
    CP_EACH(const char, program, programs) {
        const char *dir = cp_parent(arena, cp_disk_link_target(machine, program));
        const char *prefix = cp_strip_elements(arena, dir, "bin");
        if (cp_is_among(dir, "/bin /sbin /usr/bin /usr/sbin /usr/local/bin") ||
            cp_is_inside_tree(dir))
            continue;
        prefix = prefix ? prefix : dir;
        cp_vector dirs =
            CP_LIST(arena, dir, cp_join(arena, prefix, "lib"), cp_join(arena, prefix, "lib64"));
        CP_EACH(const char, near, &dirs) {
            CP_EACH(cp_view_library, slot, &contents->libraries) {
                if (cp_contains(cp_disk_list(machine, near), slot->soname))
                    add_copy(contents, slot, cp_join(arena, near, slot->soname));
            }
        }
    }
}

void cp_find_own_copies(cp_contents *contents, const cp_command *command) {
    cp_config config = *contents->resolver->config;
    /* The options say where the view's libraries come from, not which packages there are. */
    config.sources = CP_ALL_SOURCES & ~(1U << CUPATH_SOURCE_LOADED);
    cp_map asked = {0};
    /* Any command may start the interpreter that the view is for. */
    ask_judge(contents, &config, &command->programs, &asked);
    CP_EACH(const char, python, &command->pythons) {
        config.python = python;
        config.hosted = false;
        if (cp_python_inspect(contents->resolver->machine, python, &(cp_python){0}))
            ask_judge(contents, &config, &(cp_vector){0}, &asked);
    }
    add_copies_near(contents, &command->programs);
    add_copies_near(contents, &command->scripts);
}
