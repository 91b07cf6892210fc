/* Progress as one line of standard error, redrawn in place. Quick work never shows it. */
#ifndef CLI_METER_H
#define CLI_METER_H

#include <stdbool.h>

typedef struct cli_meter {
    double due;
    int columns;
} cli_meter;

cli_meter cli_meter_start(void);

/* Whether it is time to draw the line again. */
bool cli_meter_is_due(const cli_meter *meter);

/* Frees `text`. */
void cli_meter_show(cli_meter *meter, char *text);
void cli_meter_end(const cli_meter *meter);

#endif
