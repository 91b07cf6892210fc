#include "meter.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

cli_meter cli_meter_start(void) {
    return (cli_meter){.due = now() + 0.3};
}

bool cli_meter_is_due(const cli_meter *meter) {
    return now() >= meter->due;
}

void cli_meter_show(cli_meter *meter, char *text) {
    meter->due = now() + 0.1;
    meter->columns = fprintf(stderr, "\r%-*s", meter->columns, text) - 1;
    fflush(stderr);
    free(text);
}

void cli_meter_end(const cli_meter *meter) {
    if (meter->columns > 0)
        fprintf(stderr, "\r%*s\r", meter->columns, "");
}
