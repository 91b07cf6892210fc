#include "result/hit.h"

#include "machine/archive.h"

#include <stdlib.h>

cp_result *cp_result_new(cp_resolver *resolver) {
    cp_result *result = resolver->arena->fault ? NULL : calloc(1, sizeof *result);
    if (!result) {
        cp_fail(resolver->arena, CUPATH_NO_MEMORY, "out of memory");
        return NULL;
    }
    result->holders = 1;
    result->config.root = cp_copy(&result->arena, resolver->config->root);
    result->config.image = cp_archive_hold(resolver->config->image);
    result->config.processor = resolver->config->processor;
    return result;
}

bool cp_result_finish(cp_resolver *resolver, cp_result *result) {
    if (result && result->arena.fault)
        cp_fail(resolver->arena, CUPATH_NO_MEMORY, "out of memory");
    if (resolver->arena->fault)
        cp_result_release(result);
    return result && !resolver->arena->fault;
}

void cp_result_release(cp_result *result) {
    if (!result)
        return;
    cp_os_lock();
    bool is_last = --result->holders == 0;
    cp_os_unlock();
    if (is_last) {
        cp_archive_release(result->config.image);
        cp_arena_free(&result->arena);
        free(result);
    }
}

cupath_hit *cp_hit_new(cp_result *result, const cp_candidate *candidate) {
    cp_arena *arena = &result->arena;
    const cp_component *component = candidate->component;
    cupath_hit *hit = CP_NEW(arena, cupath_hit);
    if (!hit)
        return NULL;
    hit->owner = result;
    hit->listed = cp_is_listed(component) ? component : NULL;
    hit->kind = component->kind;
    hit->source = candidate->source;
    hit->name = hit->listed ? component->name : cp_copy(arena, component->name);
    hit->path = cp_native_path(arena, cp_copy(arena, candidate->path));
    hit->root = cp_copy(arena, candidate->root);
    hit->variable = cp_copy(arena, candidate->variable);
    hit->reason = "";
    return hit;
}

void cp_hit_describe(cp_resolver *resolver, cupath_hit *hit, cp_candidate *candidate) {
    const char *version =
        cp_version_of(resolver->machine, candidate->whole ? candidate->whole : candidate);
    int cuda = cp_major_of(resolver->machine, candidate);
    /* The disk has the version of the new file, and the process runs the old one. */
    if (hit && (hit->handle || hit->source == CUPATH_SOURCE_LOADED) &&
        cp_is_loaded_from_old_file(resolver->machine, candidate->path))
        version = NULL;
    if (!hit || resolver->arena->fault)
        return;
    cp_os_lock();
    if (!hit->is_described) {
        hit->is_described = true;
        hit->cuda = cuda;
        if (version && strlen(version) < sizeof hit->version)
            memcpy(hit->version, version, strlen(version) + 1);
    }
    cp_os_unlock();
}

cupath_status cupath_hit_read(const cupath_hit *hit, char **error) {

    cp_os_lock();
    bool is_described = hit->is_described;
    cp_os_unlock();
    if (error)
        *error = NULL;
    if (is_described)
        return CUPATH_OK;
    cp_resolver resolver;
    cp_resolver_begin(&resolver, &hit->owner->config);
    const cp_component *component =
        hit->listed ? hit->listed : cp_unlisted_library(resolver.arena, hit->name);
    cp_candidate *candidate = cp_candidate_new(
        resolver.machine, component, cp_portable_path(resolver.arena, hit->path), hit->source);
    if (candidate) {
        candidate->root = hit->root;
        cp_hit_describe(&resolver, (cupath_hit *)hit, candidate);
    }
    return cp_resolver_end(&resolver, error);
}

cupath_hit *cp_hit_of_plan(cp_resolver *resolver, cp_result *result, const cp_step *step,
                           const cp_map *handles, cp_map *hits) {
    cupath_hit *hit = cp_map_get(hits, step->soname);
    if (hit || !(hit = cp_hit_new(result, step->library)))
        return hit;
    cp_map_add(resolver->arena, hits, step->soname, hit);
    hit->handle = handles ? cp_map_get(handles, step->soname) : NULL;
    CP_EACH(const cp_step, earlier, &step->before) {
        if (handles && !cp_map_get(handles, earlier->soname))
            continue;
        cupath_hit *dependency = cp_hit_of_plan(resolver, result, earlier, handles, hits);
        if (dependency && earlier->library->whole == step->library)
            dependency->whole = hit;
        cp_push(&result->arena, &hit->dependencies, dependency);
    }
    return hit;
}

void cupath_hit_free(cupath_hit *hit) {
    if (hit)
        cp_result_release(hit->owner);
}

cupath_kind cupath_hit_kind(const cupath_hit *hit) {
    return hit->kind;
}

const char *cupath_hit_name(const cupath_hit *hit) {
    return hit->name;
}

const char *cupath_hit_path(const cupath_hit *hit) {
    return hit->path;
}

cupath_source cupath_hit_source(const cupath_hit *hit) {
    return hit->source;
}

const char *cupath_hit_variable(const cupath_hit *hit) {
    return hit->variable;
}

const char *cupath_hit_version(const cupath_hit *hit) {
    hit = hit->whole ? hit->whole : hit;
    return cupath_hit_read(hit, NULL) == CUPATH_OK && *hit->version ? hit->version : NULL;
}

int cupath_hit_cuda(const cupath_hit *hit) {
    hit = hit->whole ? hit->whole : hit;
    return cupath_hit_read(hit, NULL) == CUPATH_OK ? hit->cuda : 0;
}

void *cupath_hit_handle(const cupath_hit *hit) {
    return hit->handle;
}

const cupath_hit *cupath_hit_dependency(const cupath_hit *hit, size_t index) {
    return cp_at(&hit->dependencies, index);
}

cupath_verdict cupath_hit_verdict(const cupath_hit *hit) {
    return hit->verdict;
}

const char *cupath_hit_reason(const cupath_hit *hit) {
    return hit->reason;
}
