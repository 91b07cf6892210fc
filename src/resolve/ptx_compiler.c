#include "resolve/ptx_compiler.h"

#include "facts/gpu.h"
#include "loader/loader.h"

const char cp_ptx_compiler_stem[] = "libnvidia-ptxjitcompiler.so";

/* Whatever brings the loader to a driver that is off its path brings it to the files beside it. */
static const cp_inspection *compiler_for(cp_machine *machine, cp_candidate *driver,
                                         const char *soname) {
    const cp_importer program = {.binary = &(cp_binary){0}};
    const cp_importer user = {driver->path, cp_binary_of(machine, driver), &program, false};
    const char *beside = cp_join(machine->arena, cp_parent(machine->arena, driver->path), soname);
    if (cp_disk_is_file(machine, beside))
        return cp_inspect(machine, CUPATH_LIB, beside);
    return cp_loader_pick(&(cp_loader){.machine = machine}, &user, soname).file;
}

static const char *why_unusable(cp_machine *machine, cp_candidate *driver, const char *soname) {
    const cp_inspection *compiler = compiler_for(machine, driver, soname);
    if (!compiler)
        return cp_concat(machine->arena, soname, " is missing", "");
    if (compiler->flaw)
        return cp_phrase(machine->arena, "%s cannot work, because %s", compiler->path,
                         compiler->reason);
    const char *name = cp_basename(cp_disk_link_target(machine, compiler->path));
    const char *version = cp_version_of(machine, driver);
    cp_version own = cp_file_name_version(name);
    if (own.count < 2 || !cp_version_differs(own, cp_version_parse(version)))
        return NULL;
    return cp_phrase(machine->arena, "%s leads to %s, and the driver is %s", compiler->path, name,
                     version);
}

const char *cp_why_no_ptx_compiler(cp_machine *machine, cp_candidate *driver) {
    const char *soname = cp_concat(machine->arena, cp_ptx_compiler_stem, ".1", "");
    const char *reason = CP_IS_WINDOWS ? NULL : why_unusable(machine, driver, soname);
    /* Not every libcuda opens it: WSL's hands its work to Windows' driver. */
    return reason && cp_contains(
                         cp_opened_names_of(machine, cp_inspect(machine, CUPATH_LIB, driver->file)),
                         soname)
               ? reason
               : NULL;
}
