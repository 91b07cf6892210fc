/* NVIDIA's compilers and libraries against the GPUs, and its compilers against the driver. */
#ifndef CP_GPU_FIT_H
#define CP_GPU_FIT_H

#include "doctor/doctor.h"

extern const cp_code cp_gpu_fit_codes[];

void cp_check_gpu_fit(cp_doctor *doctor);

#endif
