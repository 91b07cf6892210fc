/* Dependencies that are not NVIDIA's are left to the loader of this very process. */
#include "resolve/facts.h"
#include "resolve/loader_rules.h"
#include "resolve/verdict.h"
#include "sources/loader.h"

static cp_pick pick_in_this_process(cp_survey *survey, const cp_candidate *user,
                                    const char *soname) {
    cp_machine *machine = survey->machine;
    const cp_module *loaded = cp_module_named(machine, soname);
    if (loaded)
        return (cp_pick){.file = cp_inspect(survey, CUPATH_LIB, cp_module_path(machine, loaded))};
    static const cp_binary unread = {0};
    const cp_module *running = cp_at(cp_modules(machine), 0);
    cp_inspection *file = cp_inspect(survey, CUPATH_LIB, user->file);
    const cp_binary *binary = &file->binary;
    cp_search_path inherited = {0}, library_path = {.dirs = *cp_library_path(machine)};
    if (running && !running->runpath && !binary->runpath)
        inherited.is_doubtful = !cp_program_dirs(machine, running->rpath, &inherited.dirs);
    cp_importer program = {
        .binary = &unread, .run_path = &inherited, .library_path = &library_path};
    cp_importer library = {
        .path = user->file, .binary = binary, .loaded_by = &program, .run_path = file->run_path};
    cp_pick pick = cp_loader_pick(&(cp_loader){.survey = survey}, &library, soname);
    if (library.run_path)
        file->run_path = library.run_path;
    return pick;
}

const char *cp_foreign_problem(cp_survey *survey, const cp_candidate *user, const char *soname) {
    /* The running glibc's version has been checked already. */
    if ((cp_is_glibc_library(soname) && cp_os_glibc_version()) || strchr(soname, '/'))
        return NULL;
    cp_pick pick = pick_in_this_process(survey, user, soname);
    cp_inspection *file = pick.file;
    if (pick.is_doubtful)
        return NULL;
    if (!file)
        return "the loader would not find it";
    /* The test for stubs is made for NVIDIA's libraries alone. */
    if (file->flaw && file->flaw != CP_FLAW_STUB && !cp_module_named(survey->machine, soname))
        return cp_phrase(survey->arena, "the loader would take %s: %s", file->path, file->reason);
    const char *version = cp_missing_version(survey, cp_binary_of(survey, user), soname, file);
    return version ? cp_phrase(survey->arena, "%s lacks %s", file->path, version) : NULL;
}

void cp_foreign_preloads(cp_survey *survey, const cp_candidate *user, const char *soname,
                         cp_vector *paths) {
    (void)survey;
    (void)user;
    (void)soname;
    (void)paths;
}
