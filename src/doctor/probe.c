/* The call to the real driver, made in the caller's child process, and what its outcome means. */
#include "doctor/diagnosis.h"
#include "os/symbols.h"
#include "sources/project.h"

#include <stdlib.h>

/* The child's answer follows one of these, since a driver may print things of its own. */
static const char called_mark[] = "cupath-probe-called ";
static const char refused_mark[] = "cupath-probe-refused ";

/* From CUresult in the CUDA Driver API. */
enum {
    STUB_LIBRARY = 34,
    INSUFFICIENT_DRIVER = 35,
    NO_DEVICE = 100,
    DRIVER_MISMATCH = 803,
    COMPAT_NOT_SUPPORTED = 804
};

static const struct {
    int status;
    const char *meaning;
} meanings[] = {
    {STUB_LIBRARY, "it is a stub, meant only for linking"},
    {INSUFFICIENT_DRIVER,
     "the driver is too old for this CUDA, or is incomplete; install a newer one"},
    {46, "the GPUs are busy or unavailable"},
    {NO_DEVICE,
     "it sees no GPU. " CP_PER_OS(
         "The kernel module may not be running, or a container may lack access to the GPU",
         "Device Manager shows whether one is there and enabled")},
    {101, "CUDA_VISIBLE_DEVICES names a GPU twice, or names one that is not valid"},
    {304, "a call to the operating system failed" CP_PER_OS(
              ", as when /dev/nvidia* is out of reach", "")},
    {802, "the system is not ready; on NVSwitch machines, start nvidia-fabricmanager"},
    {DRIVER_MISMATCH, "the library and the running kernel module are of different versions"},
    {COMPAT_NOT_SUPPORTED, "it is newer than the kernel module, and this GPU cannot use a "
                           "forward-compatibility (compat) driver"},
    {999,
     "it gave no reason" CP_PER_OS("; the nvidia_uvm kernel module may need loading again", "")},
};

static void add_target(cp_doctor *doctor, cupath_diagnosis *diagnosis, const char *path,
                       cp_candidate *instead) {
    cp_arena *keep = &diagnosis->owner->arena;
    cp_probe_target *target = CP_NEW(keep, cp_probe_target);
    if (!target)
        return;
    *target = (cp_probe_target){
        .path = cp_native_path(keep, cp_copy(keep, path)),
        .severity = instead ? CUPATH_WARNING : CUPATH_ERROR,
        .avoid = cp_fix_copy(keep, cp_fix_loader(doctor->machine, path, instead)),
        .reboot = cp_fix_copy(
            keep, CP_PER_OS(cp_fix_as_root(doctor->machine, CP_LIST(doctor->arena, "reboot")),
                            cp_fix_run(doctor->arena, CP_LIST(doctor->arena, "Restart-Computer")))),
    };
    if (cp_getenv_raw(doctor->machine, "CUDA_VISIBLE_DEVICES"))
        target->unhide = cp_fix_set(keep, "CUDA_VISIBLE_DEVICES", NULL);
    cp_push(keep, &diagnosis->probe_targets, target);
}

void cp_list_probe_targets(cp_doctor *doctor, cupath_diagnosis *diagnosis) {
    if (doctor->machine->config->stated_by)
        return;
    const cp_search *search = cp_doctor_search(doctor, CUPATH_LIB, "cuda");
    /* The caller loads these, and nobody has vouched for a project that the call took by itself. */
    const cp_project *project = doctor->machine->config->project;
    if (search->choice && !(project && cp_is_below(search->choice->path, project->environment)))
        add_target(doctor, diagnosis, search->choice->path, NULL);
    /* Other programs get the loader's pick. If that cannot be loaded, it has its finding. */
    const cp_inspection *pick = cp_loader_gives(doctor->machine, search->component->file);
    if (pick && (!pick->flaw || pick->flaw == CP_FLAW_STUB) &&
        !(search->choice && cp_disk_is_same(doctor->machine, pick->path, search->choice->path)))
        add_target(doctor, diagnosis, pick->path, search->choice);
}

const char *cupath_diagnosis_probe_target(const cupath_diagnosis *diagnosis, size_t index) {
    const cp_probe_target *target = cp_at(&diagnosis->probe_targets, index);
    return target ? target->path : NULL;
}

static const char *call_driver(cp_arena *arena, const char *path) {
    const char *reason = "it has no cuInit";
    void *driver = cp_os_load(arena, path, 0, &reason);
    int (*init)(unsigned) = driver ? (int (*)(unsigned))cp_os_function(driver, "cuInit") : NULL;
    if (!init)
        return cp_phrase(arena, "%s%s", refused_mark, reason);
    int (*get_version)(int *) = (int (*)(int *))cp_os_function(driver, "cuDriverGetVersion");
    int (*get_count)(int *) = (int (*)(int *))cp_os_function(driver, "cuDeviceGetCount");
    int version = 0, count = 0, status = init(0);
    if (get_version)
        get_version(&version);
    if (status == 0 && get_count)
        status = get_count(&count);
    return cp_format(arena, "%s%d %d %d", called_mark, status, version, count);
}

char *cupath_probe(const char *driver) {
    cp_arena arena = {0};
    const char *answer = cp_concat(&arena, call_driver(&arena, driver ? driver : ""), "\n", "");
    char *copy = arena.fault ? NULL : cp_export_string(answer);
    cp_arena_free(&arena);
    return copy;
}

static const cp_fix *fix_for(const cp_probe_target *target, long status) {
    if (status == NO_DEVICE)
        return target->unhide;
    bool is_mismatch = status == DRIVER_MISMATCH || status == COMPAT_NOT_SUPPORTED;
    if (is_mismatch && !target->avoid)
        return target->reboot;
    return is_mismatch || status == STUB_LIBRARY || status == INSUFFICIENT_DRIVER ? target->avoid
                                                                                  : NULL;
}

static void explain_call(cupath_diagnosis *diagnosis, const cp_probe_target *target,
                         const char *numbers) {
    cp_arena *arena = &diagnosis->owner->arena;
    char *rest;
    long status = strtol(numbers, &rest, 10), version = strtol(rest, &rest, 10);
    long count = strtol(rest, NULL, 10);
    if (target->severity == CUPATH_ERROR)
        diagnosis->probe = cp_format(
            arena, "cuInit returned %ld; %ld GPU%s%s", status, count, count == 1 ? "" : "s",
            version > 0 ? cp_format(arena, "; the driver supports CUDA %ld.%ld", version / 1000,
                                    version % 1000 / 10)
                        : "");
    if (status == 0)
        return;
    const char *meaning = "see CUresult in the CUDA Driver API";
    for (size_t index = 0; index < CP_COUNT(meanings); index++) {
        if (meanings[index].status == status)
            meaning = meanings[index].meaning;
    }
    cp_report_problem(&diagnosis->report,
                      &(cp_problem){.code = CP_PROBE_FAILED,
                                    target->severity,
                                    cp_format(arena, "cuInit in %s returned %ld: %s.", target->path,
                                              status, meaning),
                                    {target->path},
                                    fix_for(target, status)});
}

static void explain_silence(cupath_diagnosis *diagnosis, const cp_probe_target *target,
                            const char *refusal, bool timed_out) {
    cp_arena *arena = &diagnosis->owner->arena;
    cp_problem finding = {.code = CP_PROBE_CRASHED, target->severity, .paths = {target->path}};
    const char *outcome = "crashed the process that called it";
    if (refusal) {
        finding.code = CP_PROBE_FAILED;
        outcome = cp_format(arena, "cannot be used: %.*s", (int)strcspn(refusal, "\r\n"), refusal);
    } else if (timed_out) {
        finding.code = CP_PROBE_HUNG;
        outcome = "did not answer within the time limit";
    }
    finding.reason = cp_format(arena, "The driver %s %s.", target->path, outcome);
    finding.fix = target->severity == CUPATH_WARNING ? target->avoid : NULL;
    cp_report_problem(&diagnosis->report, &finding);
    if (target->severity == CUPATH_ERROR)
        diagnosis->probe = cp_phrase(arena, "the driver %s", outcome);
}

cupath_status cupath_diagnosis_add_probe(cupath_diagnosis *diagnosis, size_t index,
                                         const char *output, bool timed_out, char **error) {
    const cp_probe_target *target = diagnosis ? cp_at(&diagnosis->probe_targets, index) : NULL;
    if (error)
        *error = target ? NULL : cp_export_string("there is no such driver to probe");
    if (!target)
        return CUPATH_BAD_ARGUMENT;
    const char *called = output ? strstr(output, called_mark) : NULL;
    const char *refused = output ? strstr(output, refused_mark) : NULL;
    if (called)
        explain_call(diagnosis, target, called + strlen(called_mark));
    else
        explain_silence(diagnosis, target, refused ? refused + strlen(refused_mark) : NULL,
                        timed_out);
    return diagnosis->owner->arena.fault;
}
