#include "probe.h"

#include <cupath/doctor.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MS_TO_END = 2000
};

static void call_driver(const char *const *driver) {
    const char *answer = cupath_probe(*driver);
    _exit(!answer || write(STDOUT_FILENO, answer, strlen(answer)) < 0);
}

static void execute(const char *const *command) {
    if (chdir("/") == 0)
        execv(command[0], (char *const *)command);
    fprintf(stderr, "cannot start %s: %s\n", command[0], strerror(errno));
    _exit(1);
}

/* The child keeps none of our streams, so that one stuck in the kernel holds no pipeline open. In
 * its own session it gets no Ctrl-C, so it asks to be told when this process ends. */
static void detach(int to_parent) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(to_parent, STDOUT_FILENO);
    dup2(to_parent, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static long long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (long long)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void read_output(int from_child, long long deadline, cli_probe *probe) {
    enum {
        HALF = CLI_PROBE_OUTPUT_SIZE / 2
    };
    size_t length = 0;
    for (ssize_t count = 1; count > 0;) {
        long long left = deadline - now_ms();
        probe->timed_out =
            left <= 0 || poll(&(struct pollfd){from_child, POLLIN, 0}, 1, (int)left) == 0;
        if (length > HALF) {
            memmove(probe->output, probe->output + length - HALF, HALF);
            length = HALF;
        }
        count = probe->timed_out ? 0 : read(from_child, probe->output + length, HALF - 1);
        for (ssize_t at = 0; at < count; at++, length++) {
            if (probe->output[length] == '\0')
                probe->output[length] = ' ';
        }
    }
    probe->output[length] = '\0';
}

/* The child first gets the chance to end what it started, and so to close the pipe. */
static void end_child(pid_t child, int from_child, bool timed_out) {
    if (timed_out && kill(child, SIGTERM) == 0)
        poll(&(struct pollfd){from_child, 0, 0}, 1, MS_TO_END);
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    /* A process that is stuck in the driver outlives even that signal. */
    waitpid(child, NULL, timed_out ? WNOHANG : 0);
}

/* The command has one thread, so its child may do anything without an exec. */
static bool run(void (*work)(const char *const *), const char *const *words, int seconds,
                cli_probe *probe) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        detach(ends[1]);
        work(words);
    }
    close(ends[1]);
    if (child > 0) {
        read_output(ends[0], now_ms() + seconds * 1000LL, probe);
        end_child(child, ends[0], probe->timed_out);
    }
    close(ends[0]);
    return child > 0;
}

bool cli_probe_driver(const char *driver, int seconds, cli_probe *probe) {
    return run(call_driver, &driver, seconds, probe);
}

bool cli_probe_package(const char *const *command, int seconds, cli_probe *probe) {
    return run(execute, command, seconds, probe);
}
