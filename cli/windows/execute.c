#include "terminal.h"
#include "text.h"
#include "view.h"
#include "windows/start.h"

#include <stdlib.h>
#include <string.h>

enum {
    CANNOT_START = 126,
    NO_SUCH_COMMAND = 127,
    LONGEST_PATH = 1 << 15
};

/* Returns the new PATH, for free(), or NULL on failure. */
static wchar_t *set_variables(const cupath_view *view) {
    const char *name, *value, *path = "";
    BOOL is_set = TRUE;
    for (size_t i = 0; is_set && view && (name = cupath_view_variable(view, i, &value)) != NULL;
         i++) {
        wchar_t *wide_name = cli_widen(name), *wide_value = cli_widen(value);
        is_set = SetEnvironmentVariableW(wide_name, wide_value);
        free(wide_name);
        free(wide_value);
        if (strcmp(name, "PATH") == 0)
            path = value;
    }
    if (!view) {
        wchar_t *own = cli_resize(NULL, LONGEST_PATH, sizeof *own);
        own[GetEnvironmentVariableW(L"PATH", own, LONGEST_PATH) % LONGEST_PATH] = L'\0';
        return own;
    }
    return is_set ? cli_widen(path) : NULL;
}

/* CreateProcessW() would try this program's directory and the working directory before PATH. */
static bool find_program(wchar_t *path, const char *command, wchar_t *program) {
    static const wchar_t *const suffixes[] = {L".exe", L".com", L".bat", L".cmd"};
    wchar_t *name = cli_widen(command);
    const wchar_t *own_suffix = wcsrchr(name, L'.');
    bool is_found = false;
    for (const wchar_t *rest = wcspbrk(name, L"/\\:") ? L"." : path; *rest && !is_found;) {
        size_t length = wcscspn(rest, L";"), quote = *rest == L'"';
        wchar_t *dir = cli_resize(NULL, length + 1, sizeof *dir);
        memcpy(dir, rest + quote, (length - quote) * sizeof *dir);
        dir[length - quote] = L'\0';
        dir[wcscspn(dir, L"\"")] = L'\0';
        for (size_t i = 0; *dir && !is_found && i < sizeof suffixes / sizeof *suffixes; i++) {
            bool has_it = own_suffix && _wcsicmp(own_suffix, suffixes[i]) == 0;
            char *whole = cli_format("%s%ls", command, has_it ? L"" : suffixes[i]);
            wchar_t *file = cli_widen(whole);
            is_found = SearchPathW(dir, file, NULL, LONGEST_PATH, program, NULL) != 0;
            free(file);
            free(whole);
        }
        free(dir);
        rest += length + (rest[length] != L'\0');
    }
    free(name);
    return is_found;
}

/* This program's command line past its first `count` words. Each Windows program splits its own
 * line, and cmd.exe in its own way, so the arguments are handed on exactly as they were typed. */
static const wchar_t *line_after(size_t count) {
    const wchar_t *at = GetCommandLineW();
    for (size_t word = 0; word < count; word++) {
        at += wcsspn(at, L" \t");
        for (bool is_quoted = false; *at && (is_quoted || (*at != L' ' && *at != L'\t')); at++) {
            /* In the program's own name a backslash escapes nothing. */
            if (word && *at == L'\\' && (at[1] == L'\\' || at[1] == L'"'))
                at++;
            else if (*at == L'"')
                is_quoted = !is_quoted;
        }
    }
    return at;
}

/* The child gets Ctrl-C from the console too, and decides what it means. */
static BOOL WINAPI leave_to_child(DWORD event) {
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

static int fail(const char *command, const char *reason, int status) {
    char *shown = cli_printable(command);
    char *message = cli_format("cannot run '%s': %s", shown, reason);
    cli_error(message);
    free(message);
    cupath_string_free(shown);
    return status;
}

static int fail_to_start(const char *command) {
    wchar_t words[512] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, GetLastError(), 0, words, sizeof words / sizeof *words, NULL);
    char *reason = cli_narrow(words);
    int status = fail(command, reason, CANNOT_START);
    free(reason);
    return status;
}

int cli_execute(const cupath_view *view, char **command) {
    static wchar_t program[LONGEST_PATH];
    wchar_t *path = set_variables(view);
    if (!path)
        return fail_to_start(command[0]);
    bool is_found = find_program(path, command[0], program);
    free(path);
    if (!is_found)
        return fail(command[0], "there is no such program", NO_SUCH_COMMAND);

    size_t arguments = 0;
    while (command[arguments + 1])
        arguments++;
    char *name = cli_narrow(program), *rest = cli_narrow(line_after((size_t)__argc - arguments));
    char *line = cli_format("\"%s\"%s", name, rest);
    STARTUPINFOW startup = {0};
    cli_restore_console();
    SetConsoleCtrlHandler(leave_to_child, TRUE);
    HANDLE child = cli_start(program, line, NULL, &startup);
    DWORD status = child ? CANNOT_START : (DWORD)fail_to_start(command[0]);
    if (child && WaitForSingleObject(child, INFINITE) == WAIT_OBJECT_0)
        GetExitCodeProcess(child, &status);
    free(line);
    free(rest);
    free(name);
    return (int)status;
}
