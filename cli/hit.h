/* How every command shows a component. */
#ifndef CLI_HIT_H
#define CLI_HIT_H

#include "command.h"
#include "json.h"
#include "terminal.h"

/* The start of the help of a command whose operands are KIND NAME. */
#define CLI_KIND_AND_NAME_HELP                                                                     \
    "KIND is lib, header, tool, static or bitcode. NAME is a component in any letter case, such "  \
    "as nvrtc, or a file's name, such as libnvinfer.so.10 or cublas_v2.h. "                        \
    "KIND may be left out: a name alone means the library, else the tool."

/* The options of such a command. */
extern const cli_option cli_component_options[];

/* The kind that such a command was given, or that its name alone stands for. */
cupath_status cli_kind(const cli_call *call, cupath_kind *kind, char **error);

/* "12.9.86, CUDA 12, wheel", for free(). */
char *cli_hit_summary(const cupath_hit *hit);

/* Draws `hit` and its dependencies. A library shared by several is expanded once. */
void cli_hit_tree(const cli_terminal *out, const cupath_hit *hit);

#endif
