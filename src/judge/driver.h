/* The machine's own problems: with its driver, its kernel module and its GPUs. */
#ifndef CP_JUDGE_DRIVER_H
#define CP_JUDGE_DRIVER_H

#include "judge/subject.h"

/* ---- driver.c ---- */

void cp_check_driver(cp_judge *judge);

/* ---- driver_presence.c ---- */

/* Every copy of one of the driver's libraries, each with its verdict. */
const cp_search *cp_driver_library(cp_judge *judge, const char *name);
/* For a machine on which no usable driver was found. */
void cp_report_no_driver(cp_judge *judge);
/* Whether programs can reach the chosen driver. */
void cp_check_driver_reach(cp_judge *judge, cp_candidate *driver);
void cp_check_ptx_compiler(cp_judge *judge, cp_candidate *driver);

/* ---- devices.c ---- */

void cp_check_device_nodes(cp_judge *judge);

/* ---- gpus.c ---- */

void cp_check_visible_devices(cp_judge *judge);
/* Returns false if the driver's branch runs none of the GPUs. */
bool cp_check_gpu_support(cp_judge *judge);

#endif
