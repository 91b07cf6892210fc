/* What to install so that CUDA code compiles: all of it at once, and of one release. */
#ifndef CP_TOOLCHAIN_H
#define CP_TOOLCHAIN_H

#include "fix/fix.h"
#include "resolve/resolver.h"

/* Whether it is nvcc, something that nvcc needs, or headers of the toolkit. */
bool cp_is_for_compiling(const cp_component *component);

/* X.Y of the installed framework, else of the runtime, else of the driver; else only a major. */
cp_version cp_release_to_compile_with(cp_resolver *resolver);

/* The requirements for pip, or the specs for conda, that bring `component` and whatever else a
 * kernel needs. Empty where there is no such package, as for the nvcc of CUDA 12 on PyPI. */
cp_vector cp_toolchain_wheels(cp_resolver *resolver, const cp_component *component,
                              cp_version release);
cp_vector cp_toolchain_conda(cp_resolver *resolver, const cp_component *component,
                             cp_version release);

/* Installs those for nvcc. They go where `beside` is, as for cp_fix_install(). */
const cp_fix *cp_fix_toolchain(cp_resolver *resolver, cp_version release,
                               const cp_candidate *beside);

/* Where a fix that installs this major's tool or libdevice puts it, or NULL. */
const char *cp_compiler_file_after(cp_machine *machine, const cp_fix *install,
                                   const cp_component *component, int major);

/* Gives this shell the view that `cupath run` would. */
const cp_fix *cp_fix_use_view(cp_arena *arena);

/* Makes anew the view that `path` lies in. NULL if it lies in none. */
const cp_fix *cp_fix_remake_view(cp_machine *machine, const char *path);

#endif
