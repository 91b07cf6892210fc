/* What view, env and run share. */
#ifndef CLI_VIEW_H
#define CLI_VIEW_H

#include "command.h"
#include "json.h"

void cli_view_warn(const cupath_view *view);

/* Becomes the command, with the variables of the view, which may be NULL. Returns only where the
 * platform has to wait for it, or with 126 or 127, as env(1) does, if it cannot be started. */
int cli_execute(const cupath_view *view, char **command);

#endif
