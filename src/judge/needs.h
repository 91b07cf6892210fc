/* The kinds of need. Each has a file that lists them for a subject, and judges them. */
#ifndef CP_NEEDS_H
#define CP_NEEDS_H

#include "judge/subject.h"

/* Each appends one kind of a package's needs. They are judged in this order. */
#define CP_PACKAGE_NEEDS(X)                                                                        \
    X(cp_need_own_files)                                                                           \
    X(cp_need_host)                                                                                \
    X(cp_need_cuda_build)                                                                          \
    X(cp_need_entry_points)                                                                        \
    X(cp_need_requirements)                                                                        \
    X(cp_need_headers)                                                                             \
    X(cp_need_sought)                                                                              \
    X(cp_need_c_compiler)                                                                          \
    X(cp_need_frameworks)

#define CP_DECLARE(name) void name(cp_subject *package);
CP_PACKAGE_NEEDS(CP_DECLARE)
#undef CP_DECLARE

/* ---- attempt.c ---- */

/* Maps one variant of an entry point as the subject would load it. NULL only after a fault. */
cp_attempt *cp_attempt_load(cp_subject *subject, const cp_need *need, cp_inspection *file);
/* Appends to its `needs` each library, runtime and kernel that it would then use. */
void cp_list_needs_of(cp_attempt *attempt);

/* ---- reach.c ---- */

/* Whether the package's metadata leaves no doubt that it uses a library which it opens by `name`.
 */
bool cp_is_promised(const cp_subject *package, const cp_component *library, const char *name);
/* Sets the `reach` and `proof` of a need's problem. */
void cp_settle_reach(const cp_need *need, cp_problem *problem);

/* ---- python_loads.c ---- */

/* Maps the `loads` of the attempt's entry point. */
void cp_map_python_loads(cp_attempt *attempt);

/* ---- archives.c ---- */

/* Whether the library of the need's `binding` would come when the archive that asks for it is
 * really installed. */
bool cp_comes_with_archive(const cp_subject *subject, const cp_need *need);
/* Else the requirement with which it might come, or NULL. */
const char *cp_may_come_with_archive(const cp_subject *subject, const cp_need *need);
/* Whether the framework that it links to would come. */
bool cp_would_install_host(const cp_subject *package);
/* Sentences for the makers of an archive that does not declare the problem's library. */
const char *cp_how_to_declare(const cp_problem *problem);

/* ---- container.c ---- */

/* Flags what keeps an image's container or its Python from starting. */
void cp_check_container(cp_judge *judge);
/* That nothing of that is in the subject's way. */
void cp_need_container(cp_subject *subject);

/* ---- libraries.c ---- */

/* Of the need's `binding`, in its `attempt`. */
cp_need_kind cp_judge_library;
/* Whether another copy of NVIDIA's library would be free of a problem with that library. */
bool cp_would_serve(const cp_problem *problem, cp_candidate *copy);

/* ---- extension.c ---- */

/* That the need's `object` fits the subject's host. */
cp_need_kind cp_judge_extension;
/* A symbol that the need's `binding` takes from the C++ namespace with its library's name, as rmm
 * for librmm.so, and that nothing defines. NULL if there is none. */
const char *cp_lacking_in_namespace(const cp_need *need);

/* ---- hardware.c ---- */

/* One cp_gpu for each architecture that a program would see. None on a builder. */
cp_vector cp_distinct_gpus(cp_resolver *resolver);
/* Each cp_gpu that a verdict is for: all that are stated, else the one that CUDA numbers first. */
cp_vector cp_deciding_gpus(cp_resolver *resolver);
/* Whether the GPUs that a file of the attempt runs on limit those of the subject. */
bool cp_has_say_on_gpu(const cp_attempt *attempt, const cp_object *object);
/* Appends what a runtime of the need's `major` needs of the driver and of each GPU. */
void cp_need_runtime(const cp_subject *subject, cp_vector *needs, cp_need need);
/* Appends the needs of an attempt's runtimes and kernels. */
void cp_need_hardware(cp_attempt *attempt);

/* ---- runtime_ptx.c ---- */

/* Appends the need of its `object` for a driver that compiles NVRTC's PTX, if it has that need. */
void cp_need_runtime_ptx(cp_attempt *attempt, cp_need need);

/* ---- programs.c ---- */

/* A cp_distribution for each of conda's packages of programs that may use CUDA, by name. */
const cp_vector *cp_native_packages(cp_machine *machine);
/* The needs of such a package: each program that uses CUDA, and its back ends. */
void cp_need_programs(cp_subject *package);

/* ---- machine.c ---- */

/* A driver that programs can use, and a GPU that is known. */
void cp_need_machine(cp_subject *subject);

/* ---- hosts.c ---- */

/* Each framework that it requires or runs through, other than its host. */
cp_vector cp_frameworks_of(const cp_subject *package);
/* For a package with no CUDA of its own: each judged package that it runs through. */
void cp_need_engines(cp_subject *package);

/* ---- headers.c ---- */

/* The toolkit that a package takes headers from: CUDA_PATH, else nvcc's, else the usual one. */
const char *cp_root_for_headers(cp_machine *machine);

#endif
