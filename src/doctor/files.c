/* Rejected files that other programs would use, or that leave a component with no copy. */
#include "catalog/nvidia_names.h"
#include "doctor/rejected.h"

/* Files that one command fixes make one finding. */
typedef struct damage {
    cp_problem finding;
    cp_vector others;
} damage;

static cp_problem_code code_of(const cp_candidate *file) {
    switch (file->flaw) {
    case CP_FLAW_STUB:
        return CP_STUB_LIBRARY;
    case CP_FLAW_PROCESSOR:
        return CP_WRONG_PROCESSOR;
    case CP_FLAW_GLIBC:
        return CP_OLD_GLIBC;
    case CP_FLAW_UNREADABLE:
    case CP_FLAW_NOT_EXECUTABLE:
        return CP_NO_PERMISSION;
    case CP_FLAW_PART:
        return CP_MISSING_PART;
    case CP_FLAW_DEPENDENCY:
        return CP_MISSING_DEPENDENCY;
    case CP_FLAW_OLD_DRIVER:
        return CP_WRONG_DRIVER;
    default:
        return CP_BROKEN_FILE;
    }
}

static void record(cp_doctor *doctor, cp_vector *damages, const cp_problem *finding,
                   const cp_candidate *file) {
    CP_EACH(damage, earlier, damages) {
        const cp_problem *first = &earlier->finding;
        bool are_stubs = first->code == CP_STUB_LIBRARY && finding->code == CP_STUB_LIBRARY;
        bool share_dir = cp_equal(cp_parent(doctor->arena, first->paths[0]),
                                  cp_parent(doctor->arena, finding->paths[0]));
        bool share_fix = first->fix && finding->fix &&
                         cp_equal(cp_fix_line(doctor->arena, first->fix),
                                  cp_fix_line(doctor->arena, finding->fix));
        if (cp_disk_is_same(doctor->machine, first->paths[0], finding->paths[0]))
            return;
        if (share_fix || (share_dir && first->code == finding->code &&
                          (are_stubs || (!first->fix && !finding->fix)))) {
            cp_push(doctor->arena, &earlier->others, file);
            if (finding->severity > first->severity)
                earlier->finding.severity = finding->severity;
            return;
        }
    }
    cp_push(doctor->arena, damages, CP_MAKE(doctor->arena, damage, .finding = *finding));
}

static void check_stale_entry(cp_doctor *doctor, cp_vector *damages, const cp_candidate *file) {
    record(doctor, damages,
           &(cp_problem){
               .code = CP_STALE_CACHE,
               CUPATH_NOTE,
               cp_format(doctor->arena, "The loader's cache lists %s, which is gone.", file->path),
               {file->path},
               cp_fix_as_root(doctor->machine, CP_LIST(doctor->arena, "/sbin/ldconfig"))},
           file);
}

/* A machine that only compiles needs no driver, and a stub stands for nothing installed. */
static bool leaves_nothing(cp_doctor *doctor, const cp_search *search, cp_candidate *file) {
    if (file->component->product->flags & CP_DRIVER)
        return !search->choice && cp_kernel_driver(doctor->machine) &&
               !cp_is_builder(doctor->resolver);
    bool has_stand_in = search->choice && (!cp_is_packaged(file) ||
                                           cp_major_of(doctor->machine, file) != doctor->major ||
                                           cp_majors_agree(doctor->machine, file, search->choice));
    return !has_stand_in && (file->flaw != CP_FLAW_STUB || cp_is_packaged(file));
}

/* NVIDIA's wheel of compute-sanitizer 12 comes that way, and nothing else runs such a tool. */
static bool is_idle_tool(const cp_candidate *file) {
    return file->flaw == CP_FLAW_NOT_EXECUTABLE && file->source == CUPATH_SOURCE_WHEEL &&
           cp_equal(file->component->name, "compute-sanitizer");
}

/* A wheel that came with a package may hold a library for several GPUs, which that never loads. */
static bool is_idle_library(cp_doctor *doctor, cp_candidate *file) {
    return file->flaw == CP_FLAW_DEPENDENCY && file->lacking && file->lacking->file &&
           cp_is_optional_name(file->lacking->file) && cp_is_for_packages(doctor, file);
}

/* The name of the library for want of which it fails, or NULL. */
static const char *lacking_name(cp_doctor *doctor, cp_candidate *file) {
    cp_candidate *chain[] = {cp_root_cause(doctor, file), cp_faulty_part(doctor, file)};
    if (chain[1]->flaw != CP_FLAW_DEPENDENCY)
        return NULL;
    if (chain[0]->lacking_foreign)
        return chain[0]->lacking_foreign;
    for (size_t index = 0; index < CP_COUNT(chain); index++) {
        CP_EACH(const char, name, &cp_binary_of(doctor->machine, chain[index])->needed) {
            if (chain[index]->lacking && cp_library_goes_by(chain[index]->lacking, name))
                return name;
        }
    }
    return cp_basename(file->path);
}

static void check_file(cp_doctor *doctor, cp_vector *damages, const cp_search *search,
                       cp_candidate *file) {
    if (file->flaw == CP_FLAW_MISSING && file->source == CUPATH_SOURCE_SYSTEM &&
        !cp_disk_read_link(doctor->machine, file->path)) {
        check_stale_entry(doctor, damages, file);
        return;
    }
    bool is_pick = cp_is_loaders_pick(doctor->machine, file),
         is_fatal = leaves_nothing(doctor, search, file);
    bool is_used = is_pick || cp_is_packaged(file) || cp_is_from_home(file);
    /* The loader itself passes over these, but programs that search its path by hand do not. */
    bool is_skipped = file->source == CUPATH_SOURCE_LIBRARY_PATH &&
                      (file->flaw == CP_FLAW_PROCESSOR || file->flaw == CP_FLAW_UNREADABLE);
    if (!is_used && !is_fatal && !is_skipped)
        return;
    cupath_severity severity = is_fatal ? CUPATH_ERROR : is_used ? CUPATH_WARNING : CUPATH_NOTE;
    const char *sequel = NULL;
    if (search->choice && !is_fatal)
        sequel = cp_format(doctor->arena, "%s; cupath chooses %s.",
                           is_pick   ? "Programs that link it will load this copy"
                           : is_used ? "Programs that do not use cupath will still find this copy"
                                     : "The loader skips it",
                           search->choice->path);
    record(
        doctor, damages,
        &(cp_problem){.code = code_of(cp_faulty_part(doctor, file)),
                      is_idle_tool(file) || is_idle_library(doctor, file) ? CUPATH_NOTE : severity,
                      cp_format(doctor->arena, "%s cannot work: %s.", file->path, file->reason),
                      {file->path},
                      cp_fix_rejected(doctor, search, file),
                      .note = sequel,
                      .soname = lacking_name(doctor, file)},
        file);
}

static void flag(cp_doctor *doctor, damage *found) {
    cp_arena *arena = doctor->arena;
    cp_vector names = {0};
    CP_EACH(const cp_candidate, other, &found->others) {
        if (!cp_equal(cp_basename(other->path), cp_basename(found->finding.paths[0])))
            cp_push_unique(arena, &names, cp_basename(other->file));
    }
    if (names.count)
        found->finding.note = cp_format(
            arena, "%s%sAlso affected: %s.", found->finding.note ? found->finding.note : "",
            found->finding.note ? " " : "", cp_join_all(arena, &names, ", "));
    cp_problem *finding = cp_add_problem(arena, &doctor->problems, &found->finding);
    CP_EACH(const cp_candidate, other, &found->others) {
        cp_add_path(doctor->arena, finding, other->path);
    }
}

/* The others are no fault of the file, and overrides have a rule of their own. */
static bool is_at_fault(cp_doctor *doctor, cp_candidate *file) {
    if (doctor->machine->config->driver && file->component->product->flags & CP_DRIVER)
        return file->flaw == CP_FLAW_STUB && file->source == CUPATH_SOURCE_LIBRARY_PATH;
    return file->flaw && file->flaw != CP_FLAW_EXCLUDED && file->flaw != CP_FLAW_HEADER_MAJOR &&
           file->source > CUPATH_SOURCE_OVERRIDE &&
           cp_root_cause(doctor, file)->source != CUPATH_SOURCE_OVERRIDE;
}

enum {
    DRIVERS,
    CAUSES,
    DEPENDANTS
};

/* A finding is about the first of its files, and only lists the others. */
static int turn_of(const cp_candidate *file) {
    if (file->component->product->flags & CP_DRIVER)
        return DRIVERS;
    return file->flaw == CP_FLAW_DEPENDENCY ? DEPENDANTS : CAUSES;
}

void cp_check_files(cp_doctor *doctor) {
    cp_vector damages = {0};
    for (int turn = DRIVERS; turn <= DEPENDANTS; turn++) {
        CP_EACH(const cp_search, search, &doctor->searches) {
            CP_EACH(cp_candidate, file, &search->candidates) {
                if (turn_of(file) == turn && is_at_fault(doctor, file))
                    check_file(doctor, &damages, search, file);
            }
        }
    }
    CP_EACH(damage, found, &damages) {
        flag(doctor, found);
    }
}
