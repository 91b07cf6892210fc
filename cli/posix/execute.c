#include "terminal.h"
#include "text.h"
#include "view.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CANNOT_START = 126,
    NO_SUCH_COMMAND = 127
};

static bool set_variables(const cupath_view *view) {
    const char *name, *value;
    for (size_t i = 0; view && (name = cupath_view_variable(view, i, &value)); i++) {
        if (setenv(name, value, 1) != 0)
            return false;
    }
    return true;
}

int cli_execute(const cupath_view *view, char **command) {
    if (set_variables(view))
        execvp(command[0], command);
    int error = errno;
    char *shown = cli_printable(command[0]);
    char *message = cli_format("cannot run '%s': %s", shown, strerror(error));
    cli_error(message);
    free(message);
    cupath_string_free(shown);
    return error == ENOENT ? NO_SUCH_COMMAND : CANNOT_START;
}
