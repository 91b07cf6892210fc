/* Holds a change to Python packages against what the installed ones require. pip does not: it
 * moves a wheel that another package pins, and only then complains. */
#include "fix/fix.h"
#include "fix/manifest.h"

static cp_vector parse_all(cp_arena *arena, const cp_vector *packages) {
    cp_vector asked = {0};
    CP_EACH(const char, text, packages) {
        cp_push(arena, &asked, cp_requirement_parse(arena, text));
    }
    return asked;
}

static const cp_requirement *asked_for(const cp_vector *asked, const char *name) {
    CP_EACH(const cp_requirement, requirement, asked) {
        if (cp_equal(requirement->name, name))
            return requirement;
    }
    return NULL;
}

static const cp_clause *pin_in(const cp_vector *clauses) {
    CP_EACH(const cp_clause, clause, clauses) {
        if (cp_after(clause->relation, "==") && !cp_ends_with(clause->version, ".*"))
            return clause;
    }
    return NULL;
}

/* Whether it stays at the version that is installed. */
static bool is_kept(cp_machine *machine, const cp_requirement *requirement) {
    const cp_clause *pin = pin_in(&requirement->clauses);
    return pin && cp_is_met(machine, requirement);
}

/* The demands on a name that will still stand: the installer settles those of what it may move. */
static cp_vector standing_demands(cp_machine *machine, const cp_vector *asked, const char *name,
                                  bool is_removal) {
    cp_vector all = cp_demands_on(machine, name, false), standing = {0};
    CP_EACH(const cp_demand, demand, &all) {
        const cp_requirement *change = asked_for(asked, demand->by->name);
        if (!cp_is_the_project(machine, demand->by) &&
            (!change || (!is_removal && is_kept(machine, change))))
            cp_push(machine->arena, &standing, demand);
    }
    return standing;
}

static const char *describe(cp_arena *arena, const cp_demand *demand) {
    return cp_format(arena, "%s %s %s", cp_distribution_label(arena, demand->asker),
                     demand->is_optional ? "uses" : "requires",
                     cp_requirement_text(arena, demand->requirement));
}

const char *cp_obstacle_to_removal(cp_machine *machine, const cp_vector *packages) {
    cp_vector asked = parse_all(machine->arena, packages);
    CP_EACH(const cp_requirement, removal, &asked) {
        cp_vector demands = cp_distribution_named(machine, removal->name)
                                ? standing_demands(machine, &asked, removal->name, true)
                                : (cp_vector){0};
        if (demands.count)
            return describe(machine->arena, demands.items[0]);
    }
    return NULL;
}

bool cp_may_have_twins(cp_machine *machine, const char *name) {
    const cp_product *product = cp_match("*-cu#", name) ? cp_product_of_wheel(machine, name) : NULL;
    return product && !(product->flags & CP_TOOLKIT);
}

cp_vector cp_twins_of(cp_machine *machine, const char *name) {
    cp_arena *arena = machine->arena;
    cp_vector twins = {0};
    if (!cp_may_have_twins(machine, name))
        return twins;
    const char *pattern = cp_format(arena, "%.*s-cu#", (int)(strrchr(name, '-') - name), name);
    cp_vector builds = cp_distributions_like(machine, pattern);
    CP_EACH(const cp_distribution, build, &builds) {
        cp_push(arena, &twins, cp_equal(build->name, name) ? NULL : build);
    }
    return twins;
}

/* The builds of cuDNN for two majors have the same files, so the later one takes the other's place.
 */
static const char *obstacle_among_twins(cp_machine *machine, const cp_vector *asked,
                                        const char *name) {
    cp_vector twins = cp_twins_of(machine, name);
    CP_EACH(const cp_distribution, twin, &twins) {
        cp_vector demands = standing_demands(machine, asked, twin->name, false);
        if (demands.count)
            return cp_format(machine->arena, "%s, whose files %s would overwrite",
                             describe(machine->arena, demands.items[0]), name);
    }
    return NULL;
}

static bool has_clause(const cp_vector *clauses, const cp_clause *wanted) {
    CP_EACH(const cp_clause, clause, clauses) {
        if (cp_equal(clause->relation, wanted->relation) &&
            cp_equal(clause->version, wanted->version))
            return true;
    }
    return false;
}

/* Whether the clauses other than this bound, and those dropped before it, leave nothing beyond it.
 */
static bool is_implied(cp_arena *arena, const cp_vector *kept, const cp_vector *all, size_t index) {
    const cp_clause *bound = all->items[index];
    const char *opposite = cp_equal(bound->relation, "<")    ? ">="
                           : cp_equal(bound->relation, ">=") ? "<"
                           : cp_equal(bound->relation, "==") ? "!="
                                                             : NULL;
    cp_vector others = {0}, beyond = {0};
    cp_extend(arena, &others, *kept);
    for (size_t later = index + 1; later < all->count; later++)
        cp_push(arena, &others, all->items[later]);
    cp_push(arena, &beyond, CP_MAKE(arena, cp_clause, opposite, bound->version));
    return opposite && !cp_specifiers_overlap(arena, &others, &beyond);
}

const cp_demand *cp_narrow(cp_machine *machine, cp_requirement *requirement,
                           const cp_vector *demands) {
    cp_arena *arena = machine->arena;
    cp_vector clauses = {0};
    cp_extend(arena, &clauses, requirement->clauses);
    CP_EACH(const cp_demand, demand, demands) {
        if (!cp_specifiers_overlap(arena, &clauses, &demand->requirement->clauses))
            return demand;
        CP_EACH(const cp_clause, clause, &demand->requirement->clauses) {
            cp_push(arena, &clauses, has_clause(&clauses, clause) ? NULL : clause);
        }
    }
    const cp_clause *pin = pin_in(&clauses);
    requirement->clauses = (cp_vector){0};
    CP_EACH(const cp_clause, clause, &clauses) {
        bool rules_out_build = cp_equal(clause->relation, "!=") && strchr(clause->version, '+');
        cp_push(arena, &requirement->clauses,
                (pin ? clause == pin || rules_out_build
                     : !is_implied(arena, &requirement->clauses, &clauses, clause_index))
                    ? clause
                    : NULL);
    }
    return NULL;
}

/* Narrows one requirement, or says what stands in its way. */
static const char *fit(cp_machine *machine, const cp_vector *asked, cp_requirement *requirement) {
    const char *obstacle = obstacle_among_twins(machine, asked, requirement->name);
    if (obstacle || is_kept(machine, requirement))
        return obstacle;
    cp_vector demands = standing_demands(machine, asked, requirement->name, false);
    const cp_demand *clash = cp_narrow(machine, requirement, &demands);
    return clash ? describe(machine->arena, clash) : NULL;
}

/* What the extras of a package that stays would bring. */
static const char *obstacle_in_extras(cp_machine *machine, const cp_vector *asked,
                                      const cp_requirement *requirement) {
    cp_arena *arena = machine->arena;
    cp_distribution *kept = cp_distribution_named(machine, requirement->name);
    if (!kept || !requirement->extras.count || !is_kept(machine, requirement))
        return NULL;
    cp_vector brought =
        cp_demands_with(machine, kept, cp_join_all(arena, &requirement->extras, " "));
    CP_EACH(const cp_demand, demand, &brought) {
        cp_requirement further = *demand->requirement;
        const char *obstacle = demand->is_optional && !cp_is_met(machine, &further)
                                   ? fit(machine, asked, &further)
                                   : NULL;
        if (obstacle)
            return obstacle;
    }
    return NULL;
}

const char *cp_obstacle_to_install(cp_machine *machine, cp_vector *packages) {
    cp_arena *arena = machine->arena;
    cp_vector asked = parse_all(arena, packages), narrowed = {0};
    const cp_demand *pinned = NULL;
    bool changes_any = false;
    if (asked.count != packages->count)
        return NULL;
    CP_EACH(const cp_requirement, requirement, &asked) {
        cp_requirement result = *requirement;
        const char *obstacle = fit(machine, &asked, &result);
        obstacle = obstacle ? obstacle : obstacle_in_extras(machine, &asked, requirement);
        if (obstacle)
            return obstacle;
        cp_vector pins = is_kept(machine, &result) && !is_kept(machine, requirement)
                             ? standing_demands(machine, &asked, result.name, false)
                             : (cp_vector){0};
        CP_EACH(const cp_demand, demand, &pins) {
            pinned = pin_in(&demand->requirement->clauses) ? demand : pinned;
        }
        changes_any |= !pins.count;
        const char *text = cp_requirement_text(arena, &result);
        bool is_same = cp_equal(text, cp_requirement_text(arena, requirement));
        cp_push(arena, &narrowed, is_same ? packages->items[requirement_index] : text);
    }
    /* An upgrade that the pins leave where it is would fix nothing. */
    if (!changes_any && pinned)
        return describe(arena, pinned);
    *packages = narrowed;
    return NULL;
}
