/* Arguments come in as UTF-16, and all output is UTF-8 with plain newlines. */
#include "windows/start.h"

#include "text.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv);
int wmain(int argc, wchar_t **wide_argv);

wchar_t *cli_widen(const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = cli_resize(NULL, (size_t)count, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *cli_narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = cli_resize(NULL, (size_t)size, 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

static UINT console_code_page;

void cli_restore_console(void) {
    fflush(NULL);
    if (console_code_page)
        SetConsoleOutputCP(console_code_page);
    console_code_page = 0;
}

HANDLE cli_start(const wchar_t *program, const char *command_line, const wchar_t *directory,
                 STARTUPINFOW *startup) {
    PROCESS_INFORMATION child;
    wchar_t *line = cli_widen(command_line);
    startup->cb = sizeof *startup;
    BOOL started =
        CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, directory, startup, &child);
    DWORD error = GetLastError();
    free(line);
    SetLastError(error);
    if (!started)
        return NULL;
    /* The job's handle closes with this process. What the child starts may outlive both. */
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job &&
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, child.hProcess);
    CloseHandle(child.hThread);
    return child.hProcess;
}

int wmain(int argc, wchar_t **wide_argv) {
    char **argv = (char **)cli_resize(NULL, (size_t)argc + 1, sizeof *argv);
    for (int i = 0; i < argc; i++)
        argv[i] = cli_narrow(wide_argv[i]);
    argv[argc] = NULL;
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS);
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if (argc == 3 && strcmp(argv[1], CLI_PROBE_ARGUMENT) == 0)
        return cli_probe_as_child(argv[2]);
    DWORD mode;
    if (GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) ||
        GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode)) {
        console_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        atexit(cli_restore_console);
    }
    return main(argc, argv);
}
