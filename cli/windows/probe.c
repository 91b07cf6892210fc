#include "probe.h"

#include "text.h"
#include "windows/start.h"

#include <cupath/doctor.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_PATH = 1 << 15,
    POLL_MS = 10
};

int cli_probe_as_child(const char *driver) {
    SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX);
    const char *answer = cupath_probe(driver);
    bool is_sent = answer && fputs(answer, stdout) >= 0 && fflush(stdout) == 0;
    /* The driver could hang while it is unloaded. */
    TerminateProcess(GetCurrentProcess(), !is_sent);
    return !is_sent;
}

/* An anonymous pipe cannot be read with a time limit, so this looks before each read. */
static void read_output(HANDLE from_child, HANDLE child, ULONGLONG deadline, cli_probe *probe) {
    enum {
        HALF = CLI_PROBE_OUTPUT_SIZE / 2
    };
    size_t length = 0;
    bool has_ended = false;
    for (DWORD count; PeekNamedPipe(from_child, NULL, 0, NULL, &count, NULL);) {
        probe->timed_out = GetTickCount64() > deadline;
        if (probe->timed_out || (has_ended && !count))
            break;
        if (length > HALF) {
            memmove(probe->output, probe->output + length - HALF, HALF);
            length = HALF;
        }
        if (!count)
            has_ended = WaitForSingleObject(child, POLL_MS) == WAIT_OBJECT_0;
        else if (ReadFile(from_child, probe->output + length, HALF - 1, &count, NULL))
            length += count;
    }
    probe->output[length] = '\0';
}

/* As the C runtime splits a line: backslashes count double before a quote. For free(). */
static char *command_line(const char *const *words) {
    size_t size = 1;
    for (const char *const *word = words; *word; word++)
        size += 2 * strlen(*word) + strlen("\"\" ");
    char *line = cli_resize(NULL, size, 1), *end = line;
    for (; *words; words++) {
        *end++ = '"';
        for (const char *at = *words; *at; at++) {
            char next = at[strspn(at, "\\")];
            if (next == '"' || !next)
                *end++ = '\\';
            *end++ = *at;
        }
        *end++ = '"';
        *end++ = ' ';
    }
    *end = '\0';
    return line;
}

/* The child starts in its program's directory. */
static bool run(const wchar_t *program, const char *const *words, int seconds, cli_probe *probe) {
    static wchar_t directory[LONGEST_PATH];
    wchar_t *name = NULL;
    HANDLE from_child, to_parent;
    errno = ECHILD;
    if (!GetFullPathNameW(program, LONGEST_PATH, directory, &name) || !name ||
        !CreatePipe(&from_child, &to_parent, NULL, 0))
        return false;
    *name = L'\0';
    /* The child keeps neither output stream, so that one stuck in the driver holds no pipeline. */
    SetHandleInformation(GetStdHandle(STD_OUTPUT_HANDLE), HANDLE_FLAG_INHERIT, 0);
    SetHandleInformation(GetStdHandle(STD_ERROR_HANDLE), HANDLE_FLAG_INHERIT, 0);
    SetHandleInformation(to_parent, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW startup = {
        .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = to_parent, .hStdError = to_parent};
    char *line = command_line(words);
    HANDLE child = cli_start(program, line, directory, &startup);
    free(line);
    CloseHandle(to_parent);
    if (child) {
        read_output(from_child, child, GetTickCount64() + (ULONGLONG)seconds * 1000, probe);
        TerminateProcess(child, 1);
        CloseHandle(child);
    }
    CloseHandle(from_child);
    return child != NULL;
}

bool cli_probe_driver(const char *driver, int seconds, cli_probe *probe) {
    static wchar_t program[LONGEST_PATH];
    GetModuleFileNameW(NULL, program, LONGEST_PATH);
    return run(program, (const char *[]){"cupath", CLI_PROBE_ARGUMENT, driver, NULL}, seconds,
               probe);
}

bool cli_probe_package(const char *const *command, int seconds, cli_probe *probe) {
    wchar_t *program = cli_widen(command[0]);
    bool is_started = run(program, command, seconds, probe);
    free(program);
    return is_started;
}
