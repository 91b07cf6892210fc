/* Two packages that want the same files, each for its own CUDA major. */
#include "packages/remedies.h"

/* `mover` takes its build for the other major. Removing a wheel deletes the files that it shares
 * with its twin, so the twin is then installed anew. */
static cp_remedy change_major(const cp_subject *mover, const cp_vector *packages) {
    cp_machine *machine = mover->machine;
    cp_arena *arena = mover->arena;
    if (!mover->row->names || cp_keeps_pins(mover, packages) || cp_conda_home_of(mover))
        return (cp_remedy){0};
    cp_vector old = {0}, kept = {0};
    cp_vector wheels =
        cp_distributions_like(machine, cp_format(arena, "*-cu%d", cp_major_of_package(mover)));
    CP_EACH(const cp_distribution, wheel, &wheels) {
        cp_vector twins = cp_twins_of(machine, wheel->name);
        if (!twins.count || cp_other_user_of(mover, wheel))
            continue;
        cp_push(arena, &old, wheel->name);
        CP_EACH(const cp_distribution, twin, &twins) {
            cp_push(arena, &kept, cp_concat(arena, twin->name, "==", twin->version));
        }
    }
    cp_remedy build = old.count ? cp_other_build(mover, packages) : (cp_remedy){0};
    if (!cp_can_be_run(build.fix))
        return (cp_remedy){0};
    /* Only the build that `mover` gives up requires the old wheels. */
    const char *site = mover->distribution->site;
    const cp_fix *removal = cp_fix_pip_unchecked(machine, site, CP_REMOVE, NULL, old);
    const cp_fix *repairs =
        cp_fix_pip_unchecked(machine, site, CP_INSTALL, "--force-reinstall --no-deps", kept);
    return (cp_remedy){cp_fix_then(arena, cp_fix_then(arena, removal, repairs), build.fix),
                       cp_format(arena, "%s has another build, which can share those files.",
                                 mover->distribution->name),
                       .alternatives = build.alternatives};
}

cp_remedy cp_reconcile(const cp_subject *package, const cp_vector *packages,
                       const cp_distribution *other) {
    const cp_subject *rival = cp_map_get(&package->judge->by_name, other->name);
    cp_remedy remedy = rival ? change_major(rival, packages) : (cp_remedy){0};
    if (rival && !cp_can_be_run(remedy.fix))
        remedy = change_major(package, packages);
    return cp_can_be_run(remedy.fix) ? remedy : cp_move_out(package, other);
}
