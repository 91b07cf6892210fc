#include "records.h"

/* JSON groups what Python keeps beside the driver's hit. */
static void record_driver(record_writer *writer, const cupath_diagnosis *diagnosis) {
    const cupath_hit *driver = cupath_diagnosis_driver(diagnosis);
    if (record_is_json) {
        record_open_map(writer, "driver");
        record_text(writer, "path", driver ? cupath_hit_path(driver) : NULL);
    } else {
        record_hit(writer, "driver", driver);
    }
    record_text(writer, record_is_json ? "version" : "driver_version",
                cupath_diagnosis_driver_version(diagnosis));
    record_known_number(writer, record_is_json ? "cuda" : "driver_cuda",
                        cupath_diagnosis_driver_cuda(diagnosis));
    record_text(writer, "kernel_module", cupath_diagnosis_kernel_module(diagnosis));
    record_text(writer, "probe", cupath_diagnosis_probe(diagnosis));
    if (record_is_json)
        record_close(writer);
}

static void record_gpus(record_writer *writer, const cupath_diagnosis *diagnosis) {
    const char *bus, *model;
    int architecture;
    record_open_list(writer, "gpus");
    for (size_t i = 0; (bus = cupath_diagnosis_gpu(diagnosis, i, &model, &architecture)); i++) {
        record_open(writer, NULL, "Gpu");
        record_text(writer, "bus", bus);
        record_text(writer, "model", model);
        record_known_number(writer, "architecture", architecture);
        record_close(writer);
    }
    record_close(writer);
}

static void record_packages(record_writer *writer, const cupath_diagnosis *diagnosis) {
    const cupath_package *package;
    record_open_list(writer, "packages");
    for (size_t i = 0; (package = cupath_diagnosis_package(diagnosis, i)); i++) {
        record_open(writer, NULL, "Package");
        record_text(writer, "name", cupath_package_name(package));
        record_text(writer, "version", cupath_package_version(package));
        record_text(writer, "cuda", cupath_package_cuda(package));
        record_text(writer, "verdict", cupath_readiness_name(cupath_package_readiness(package)));
        record_text(writer, "reason", cupath_package_reason(package));
        record_text(writer, "remark", cupath_package_remark(package));
        record_close(writer);
    }
    record_close(writer);
}

static void record_installations(record_writer *writer, const cupath_diagnosis *diagnosis) {
    const char *path, *version;
    cupath_source source;
    record_open_list(writer, "installations");
    for (size_t i = 0; (path = cupath_diagnosis_installation(diagnosis, i, &source, &version));
         i++) {
        record_open(writer, NULL, "Installation");
        record_text(writer, "path", path);
        record_text(writer, "source", cupath_source_name(source));
        record_text(writer, "version", version);
        record_close(writer);
    }
    record_close(writer);
}

void record_diagnosis(record_writer *writer, const cupath_diagnosis *diagnosis) {
    const cupath_hit *hit;
    const char *name, *value;
    record_open(writer, NULL, "Diagnosis");
    record_text(writer, "version", cupath_version());
    record_text(writer, "processor", cupath_diagnosis_processor(diagnosis));
    record_text(writer, "glibc", cupath_diagnosis_glibc(diagnosis));
    record_open_map(writer, "variables");
    for (size_t i = 0; (name = cupath_diagnosis_variable(diagnosis, i, &value)); i++)
        record_text(writer, name, value);
    record_close(writer);
    record_driver(writer, diagnosis);
    record_gpus(writer, diagnosis);
    record_text(writer, "python", cupath_diagnosis_python(diagnosis));
    record_known_number(writer, "cuda", cupath_diagnosis_cuda(diagnosis));
    record_text(writer, "evidence", cupath_diagnosis_evidence(diagnosis));
    record_packages(writer, diagnosis);
    record_flag(writer, "can_compile", cupath_diagnosis_can_compile(diagnosis, &name, &value));
    record_text(writer, "compile_reason", name);
    record_text(writer, "compile_fix", value);
    record_installations(writer, diagnosis);
    record_open_list(writer, "components");
    for (size_t i = 0; (hit = cupath_diagnosis_component(diagnosis, i)); i++)
        record_hit(writer, NULL, hit);
    record_close(writer);
    record_gate(writer, cupath_diagnosis_report(diagnosis));
    record_findings(writer, cupath_diagnosis_report(diagnosis));
    record_close(writer);
}
