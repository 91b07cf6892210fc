/* What cupath_doctor() hands out. All of it lives in the owner's arena. */
#ifndef CP_DIAGNOSIS_H
#define CP_DIAGNOSIS_H

#include "doctor/doctor.h"
#include "result/hit.h"

#include <cupath/doctor.h>

typedef struct cp_installation {
    const char *path;
    cupath_source source;
    const char *version; /* NULL if it holds no toolkit release. */
} cp_installation;

struct cupath_package {
    const char *name, *version, *cuda, *reason;
    cupath_readiness readiness;
    const char *remark;
};

struct cupath_diagnosis {
    cp_result *owner;
    cupath_report report;
    const cupath_hit *driver;
    const char *probe_refusal, *processor, *glibc, *driver_version, *driver_release;
    cp_vector variable_names, variable_values;
    const char *kernel_module, *python, *evidence, *probe;
    bool can_compile;
    const char *compile_reason, *compile_fix;
    int driver_cuda, cuda;
    cp_vector packages, gpus, installations, components, products;
    cp_vector probe_targets; /* Of cp_probe_target. */
};

typedef struct cp_probe_target {
    const char *path;
    cupath_severity severity; /* Of its failure. */
    const cp_fix *avoid;      /* The command that makes the loader pass over it, or NULL. */
    const cp_fix *unhide;     /* The command that unsets CUDA_VISIBLE_DEVICES, if that is set. */
    const cp_fix *reboot;
} cp_probe_target;

/* image.c: runs the rules and fills it in, under a root for each environment and entry point. */
void cp_diagnose(cp_resolver *own, cupath_diagnosis *diagnosis);

/* summary.c */
cupath_package *cp_add_package_line(cupath_diagnosis *diagnosis, const cp_subject *package);
void cp_summarize(cp_doctor *doctor, cupath_diagnosis *diagnosis);

/* probe.c */
void cp_list_probe_targets(cp_doctor *doctor, cupath_diagnosis *diagnosis);

#endif
