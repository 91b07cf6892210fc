/* Variables that nothing reads, because their names are misspelt. */
#include "base/nearest.h"
#include "base/shell.h"
#include "doctor/doctor.h"
#include "formats/address.h"

static const char own_settings[] =
    "CUPATH_CUDA CUPATH_SOURCES CUPATH_PYTHON CUPATH_DEBUG "
    "CUPATH_OUTER_CUDA_HOME CUPATH_OUTER_CUDA_PATH CUPATH_GIVEN_ARCHS";
static const char common_variables[] = "CUDA_HOME CUDA_PATH LD_LIBRARY_PATH CUDA_VISIBLE_DEVICES";

/* The name may be no slip at all, and its value a credential. So only a path or numbers are shown.
 */
static const cp_fix *move_value(cp_arena *arena, const char *name, const char *value,
                                const char *meant) {
    if ((cp_is_absolute(value) && cp_is_public_address(arena, value)) ||
        (strlen(value) < 16 && !value[strspn(value, "0123456789,.<>=")]))
        return cp_fix_set(arena, meant, value);
    const char *end = name;
    while (cp_is_in_identifier(*end))
        end++;
    return *end ? NULL : cp_fix_shell(arena, cp_shell_set_from(arena, meant, name, ""));
}

static void flag(cp_doctor *doctor, const char *name, const char *value, const char *meant) {
    cp_arena *arena = doctor->arena;
    CP_FLAG(doctor, CP_UNKNOWN_VARIABLE, CUPATH_WARNING,
            meant ? cp_format(arena, "Nothing reads the variable %s; did you mean %s?", name, meant)
                  : cp_format(arena, "cupath has no variable %s, so it has no effect.", name),
            .fix = cp_fix_then(arena, meant ? move_value(arena, name, value, meant) : NULL,
                               cp_fix_set(arena, name, NULL)));
}

static void check_own_name(cp_doctor *doctor, cp_vector *known, const char *name,
                           const char *value) {
    enum {
        TOO_FAR = 3
    };
    cp_arena *arena = doctor->arena;
    if (!known->count) {
        CP_EACH_WORD(arena, setting, own_settings) {
            cp_push(arena, known, setting);
        }
        for (size_t index = 0; index < cp_component_count; index++)
            cp_push(arena, known, cp_override_variable(arena, &cp_components[index]));
    }
    if (cp_contains(known, name))
        return;
    /* CUPATH_NVRTC lacks the kind, and the first kind to have that name is the likeliest. */
    const char *tail = name + strlen("CUPATH"), *meant = NULL;
    int nearest = TOO_FAR;
    CP_EACH(const char, right, known) {
        int distance = cp_ends_with(right, tail) ? 1 : cp_edit_distance(name, right);
        if (distance < nearest) {
            nearest = distance;
            meant = right;
        }
    }
    flag(doctor, name, value, meant);
}

/* Other programs have variables of their own, so only one slip of the finger counts. A digit or an
 * underscore at an end is a choice, as in CUDA9_HOME or _LD_LIBRARY_PATH. */
static void check_common_name(cp_doctor *doctor, const char *name, const char *value) {
    if (!strchr("cl", cp_lower(name[0])) || strpbrk(name, "0123456789") || cp_ends_with(name, "_"))
        return;
    CP_EACH_WORD(doctor->arena, right, common_variables) {
        bool is_as_long = strlen(name) <= strlen(right) + 1 && strlen(right) <= strlen(name) + 1;
        if (is_as_long && !cp_equal(name, right) && cp_edit_distance(name, right) <= 1 &&
            !cp_getenv(doctor->machine, right))
            flag(doctor, name, value, right);
    }
}

void cp_check_variable_names(cp_doctor *doctor) {
    cp_vector known = {0};
    CP_EACH(const char, entry, &doctor->resolver->config->environment) {
        const char *equals = strchr(entry, '=');
        if (!equals || !equals[1])
            continue;
        const char *name = cp_copy_n(doctor->arena, entry, (size_t)(equals - entry));
        if (cp_config_variable(doctor->machine->config, name) != equals + 1)
            continue;
        if (cp_after_any_case(name, "CUPATH_"))
            check_own_name(doctor, &known, name, equals + 1);
        else
            check_common_name(doctor, name, equals + 1);
    }
}
