/* A Python package holds more than one use of it loads: builds for other CUDA releases or GPUs,
 * optional modules and programs. A file that the user names is judged strictly. */
#include "check/check.h"

static bool differ_only_in_numbers(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* Some packages hold a build for each CUDA release or GPU, and pick one when they are imported. */
static const char *other_build(const cp_subject *subject, const cp_problem *problem) {
    cp_arena *arena = subject->check->resolver->arena;
    CP_EACH(const cp_subject, other, &subject->client->working) {
        if (subject->preloading && subject->major && other->major && other->major != subject->major)
            return cp_format(arena, "%s also has a build for CUDA %d, which lacks nothing.",
                             subject->client->name, other->major);
        if (!problem->binding && other != subject &&
            differ_only_in_numbers(other->file->path, subject->file->path))
            return cp_format(arena, "%s also has %s, which can.", subject->client->name,
                             cp_basename(other->file->path));
    }
    return NULL;
}

static const char *optional_module(const cp_subject *subject, const cp_problem *problem) {
    cp_arena *arena = subject->check->resolver->arena;
    const cp_binding *binding = problem->binding;
    if (!cp_is_nvidia_name(binding->name))
        return "It is not one of NVIDIA's libraries, and may be optional or loaded by Python "
               "beforehand.";
    const cp_component *row = cp_row_for(arena, binding->name);
    if (subject->is_named || binding->user != subject->map.root || !row ||
        row->product->flags & (CP_TOOLKIT | CP_DRIVER))
        return NULL;
    return cp_format(
        arena, "No other file of %s links to that one, so it is probably an optional feature.",
        subject->client->name);
}

/* A module of kernels for one GPU, beside others that run, is for a feature of that GPU. */
static bool has_other_kernels(const cp_subject *subject) {
    cp_machine *machine = subject->check->resolver->machine;
    CP_EACH(const cp_subject, other, &subject->client->working) {
        if (other != subject && cp_gpu_code_of(machine, other->file)->sets.count)
            return true;
    }
    return false;
}

static bool has_only_specific_targets(cp_machine *machine, const cp_inspection *file) {
    cp_vector targets = cp_targets_of(machine->arena, cp_gpu_code_of(machine, file));
    CP_EACH(const cp_image, target, &targets) {
        if (!target->suffix)
            return false;
    }
    return true;
}

/* NVIDIA's directories hold libraries for newer GPUs only, and plug-ins for each kind of network.
 */
static const char *nvidias_option(const cp_subject *subject, const cp_problem *problem) {
    const cp_candidate *library =
        cp_as_nvidia_library(subject->check->resolver->machine, subject->file);
    if (problem->is_optional && !(subject->is_named && problem->user == subject->map.root))
        return "Programs use it only for a feature of newer GPUs.";
    if (subject->is_named || !library)
        return NULL;
    const cp_binding *binding = problem->binding;
    bool is_plugin = !cp_is_listed(library->component) && binding &&
                     !cp_is_nvidia_name(binding->name) &&
                     !cp_after(cp_basename(subject->file->path), CP_PER_OS("libcudnn", "cudnn"));
    return is_plugin ? "It is an optional plug-in." : NULL;
}

const char *cp_excuse(cp_subject *subject, cp_problem *problem) {
    cp_machine *machine = subject->check->resolver->machine;
    const cp_client *client = subject->client;
    const char *excuse = nvidias_option(subject, problem);
    if (excuse)
        problem->severity = CUPATH_NOTE;
    if (!client || problem->severity == CUPATH_NOTE)
        return excuse;
    excuse = subject->is_named ? NULL : other_build(subject, problem);
    if (!excuse && !subject->is_named && client->preloading && cp_is_program(subject->file))
        excuse =
            cp_format(machine->arena, "Importing %s does not start this program.", client->name);
    subject->is_spare |= excuse != NULL;
    if (!excuse && subject->preloading && problem->kind == CP_PROBLEM_MISSING)
        excuse = optional_module(subject, problem);
    if (excuse) {
        problem->severity = CUPATH_NOTE;
        return excuse;
    }
    const cp_framework_verdict *framework = &subject->unit->framework;
    if (framework->is_known && !framework->verdict) {
        subject->is_spare |= !problem->binding;
        problem->severity = CUPATH_NOTE;
        return cp_format(machine->arena, "Normal use of %s is not affected.", subject->unit->name);
    }
    if (subject->is_named || problem->kind != CP_PROBLEM_NO_KERNELS ||
        problem->user != subject->map.root || !has_other_kernels(subject))
        return NULL;
    subject->is_spare = true;
    problem->severity =
        has_only_specific_targets(machine, subject->file) ? CUPATH_NOTE : CUPATH_WARNING;
    return cp_format(machine->arena, "Other kernels of %s can run, so these may be optional.",
                     client->name);
}
