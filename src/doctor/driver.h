/* The parts of cp_check_driver(). */
#ifndef CP_DOCTOR_DRIVER_H
#define CP_DOCTOR_DRIVER_H

#include "doctor/doctor.h"

/* ---- driver_presence.c ---- */

/* For a machine on which no usable driver was found. */
void cp_report_no_driver(cp_doctor *doctor);
/* Whether programs can reach the chosen driver. */
void cp_check_driver_reach(cp_doctor *doctor, cp_candidate *driver);
void cp_check_ptx_compiler(cp_doctor *doctor, cp_candidate *driver);

/* ---- gpus.c ---- */

void cp_check_visible_devices(cp_doctor *doctor);
/* Returns false if the driver's branch runs none of the GPUs. */
bool cp_check_gpu_support(cp_doctor *doctor);

#endif
