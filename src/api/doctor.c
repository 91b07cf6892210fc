/* cupath_doctor(). */
#include "api/context.h"
#include "api/project.h"
#include "doctor/diagnosis.h"

cupath_status cupath_doctor(cupath_context *context, cupath_diagnosis **diagnosis, char **error) {
    return cupath_doctor_probing(context, NULL, NULL, diagnosis, error);
}

cupath_status cupath_doctor_probing(cupath_context *context, cupath_child_runner *run, void *data,
                                    cupath_diagnosis **diagnosis, char **error) {
    cp_resolver resolver;
    if (cp_fleet_call_begin(&resolver, context, diagnosis) && run)
        cp_require_own_machine(&resolver, "call the driver");
    cupath_diagnosis *found = cp_call_result(&resolver, sizeof *found);
    if (found) {
        resolver.run_child = run;
        resolver.run_child_data = data;
        found->report = cp_report_for(&found->owner->arena, resolver.config);
        const cp_project *project = cp_enter_project(&resolver, run != NULL);
        cp_diagnose(&resolver, found);
        cp_report_project(&resolver, project, &found->report);
        found->probe_refusal =
            cp_refusal_to_act(&found->owner->arena, resolver.config, "call the driver");
    }
    return cp_call_end(&resolver, found, (void *)diagnosis, error);
}

void cupath_diagnosis_free(cupath_diagnosis *diagnosis) {
    if (diagnosis)
        cp_result_release(diagnosis->owner);
}

const cupath_report *cupath_diagnosis_report(const cupath_diagnosis *diagnosis) {
    return &diagnosis->report;
}

const cupath_package *cupath_diagnosis_package(const cupath_diagnosis *diagnosis, size_t index) {
    return cp_at(&diagnosis->packages, index);
}

const char *cupath_package_name(const cupath_package *package) {
    return package->name;
}

const char *cupath_package_version(const cupath_package *package) {
    return package->version;
}

const char *cupath_package_cuda(const cupath_package *package) {
    return package->cuda;
}

cupath_readiness cupath_package_readiness(const cupath_package *package) {
    return package->readiness;
}

const char *cupath_package_reason(const cupath_package *package) {
    return package->reason;
}

const char *cupath_package_remark(const cupath_package *package) {
    return package->remark;
}

const char *cupath_diagnosis_driver_release(const cupath_diagnosis *diagnosis) {
    return diagnosis->driver_release;
}

const cupath_hit *cupath_diagnosis_driver(const cupath_diagnosis *diagnosis) {
    return diagnosis->driver;
}

int cupath_diagnosis_driver_cuda(const cupath_diagnosis *diagnosis) {
    return diagnosis->driver_cuda;
}

const char *cupath_diagnosis_kernel_module(const cupath_diagnosis *diagnosis) {
    return diagnosis->kernel_module;
}

const char *cupath_diagnosis_python(const cupath_diagnosis *diagnosis) {
    return diagnosis->python;
}

int cupath_diagnosis_cuda(const cupath_diagnosis *diagnosis) {
    return diagnosis->cuda;
}

const char *cupath_diagnosis_evidence(const cupath_diagnosis *diagnosis) {
    return diagnosis->evidence;
}

bool cupath_diagnosis_can_compile(const cupath_diagnosis *diagnosis, const char **reason,
                                  const char **fix) {
    if (reason)
        *reason = diagnosis->compile_reason;
    if (fix)
        *fix = diagnosis->compile_fix;
    return diagnosis->can_compile;
}

const char *cupath_diagnosis_probe(const cupath_diagnosis *diagnosis) {
    return diagnosis->probe;
}

const cupath_hit *cupath_diagnosis_component(const cupath_diagnosis *diagnosis, size_t index) {
    return cp_at(&diagnosis->components, index);
}

const cupath_hit *cupath_diagnosis_product(const cupath_diagnosis *diagnosis, size_t index) {
    return cp_at(&diagnosis->products, index);
}

const char *cupath_diagnosis_gpu(const cupath_diagnosis *diagnosis, size_t index,
                                 const char **model, int *architecture) {
    const cp_gpu *gpu = cp_at(&diagnosis->gpus, index);
    if (gpu && model)
        *model = gpu->model;
    if (gpu && architecture)
        *architecture = gpu->architecture;
    return gpu ? gpu->bus : NULL;
}

const char *cupath_diagnosis_installation(const cupath_diagnosis *diagnosis, size_t index,
                                          cupath_source *source, const char **version) {
    const cp_installation *installation = cp_at(&diagnosis->installations, index);
    if (installation && source)
        *source = installation->source;
    if (installation && version)
        *version = installation->version;
    return installation ? installation->path : NULL;
}

const char *cupath_diagnosis_processor(const cupath_diagnosis *diagnosis) {
    return diagnosis->processor;
}

const char *cupath_diagnosis_glibc(const cupath_diagnosis *diagnosis) {
    return diagnosis->glibc;
}

const char *cupath_diagnosis_driver_version(const cupath_diagnosis *diagnosis) {
    return diagnosis->driver_version;
}

const char *cupath_diagnosis_variable(const cupath_diagnosis *diagnosis, size_t index,
                                      const char **value) {
    if (value)
        *value = cp_at(&diagnosis->variable_values, index);
    return cp_at(&diagnosis->variable_names, index);
}

cupath_status cupath_diagnosis_can_probe(const cupath_diagnosis *diagnosis, char **error) {
    if (error)
        *error = diagnosis->probe_refusal ? cp_export_string(diagnosis->probe_refusal) : NULL;
    return diagnosis->probe_refusal ? CUPATH_BAD_ARGUMENT : CUPATH_OK;
}
