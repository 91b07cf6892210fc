/* Prints the library's components or codes for the manual: a row a line, with tabs between. */
#include "base/text.h"
#include "catalog/layouts.h"
#include "catalog/lookup.h"

#include <cupath/cupath.h>
#include <stdio.h>

/* A build holds one platform's file names, so the rows are compiled again for Windows's. */
#undef CP_PER_OS
#define CP_PER_OS(posix, windows) windows
#define cp_components windows_components
#define cp_component_count windows_component_count
#include "catalog/components.c" // NOLINT(bugprone-suspicious-include)
#undef cp_components
#undef cp_component_count

static void print_row(const char *const *fields, size_t count) {
    for (size_t index = 0; index < count; index++)
        printf("%s%c", fields[index] ? fields[index] : "", index + 1 < count ? '\t' : '\n');
}

static bool print_components(void) {
    cp_arena arena = {0};
    puts("kind\tname\tfile\twindows_file\twheel\twheel_12\tconda\thomes\toverride");
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *row = &cp_components[index];
        const char *fields[] = {cupath_kind_name(row->kind),
                                row->name,
                                row->file,
                                windows_components[index].file,
                                cp_wheel_to_install(&arena, row, 0),
                                cp_wheel_to_install(&arena, row, 12),
                                cp_conda_package_to_install(&arena, row, 0),
                                row->product->home_variables,
                                cp_override_variable(&arena, row)};
        print_row(fields, CP_COUNT(fields));
    }
    bool succeeded = arena.fault == CUPATH_OK;
    cp_arena_free(&arena);
    return succeeded;
}

static void print_codes(void) {
    const char *name, *cause, *remedy;
    puts("command\tname\tcause\tremedy\texample");
    for (size_t index = 0; (name = cupath_code_at(index, &cause, &remedy)) != NULL; index++) {
        const char *command = cp_after(name, "check-")  ? "check"
                              : cp_after(name, "lock-") ? "verify"
                                                        : "doctor";
        const char *fields[] = {command, name, cause, remedy, cupath_code_example(index)};
        print_row(fields, CP_COUNT(fields));
    }
}

int main(int count, char **arguments) {
    if (count == 2 && cp_equal(arguments[1], "components"))
        return print_components() ? 0 : 1;
    if (count != 2 || !cp_equal(arguments[1], "codes"))
        return 2;
    print_codes();
    return 0;
}
