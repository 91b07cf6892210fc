#include "os/posix/locks.h"

#include "os/os.h"

#include <pthread.h>

static pthread_once_t registered = PTHREAD_ONCE_INIT;
static pthread_mutex_t shared_state = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t fork_guard = PTHREAD_RWLOCK_INITIALIZER;

static void before_fork(void) {
    pthread_rwlock_wrlock(&fork_guard);
    pthread_mutex_lock(&shared_state);
}

static void after_fork_in_parent(void) {
    pthread_mutex_unlock(&shared_state);
    pthread_rwlock_unlock(&fork_guard);
}

static void after_fork_in_child(void) {
    pthread_mutex_unlock(&shared_state);
    /* A write lock belongs to a thread ID, and the child's is new. */
    pthread_rwlock_init(&fork_guard, NULL);
}

static void register_fork_handlers(void) {
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): it is glibc's, from 2.32 on. */
extern char __libc_single_threaded __attribute__((weak));

static void guard_against_fork(void) {
    /* Only another thread can fork while this one holds a lock. */
    if (!&__libc_single_threaded || !__libc_single_threaded)
        pthread_once(&registered, register_fork_handlers);
}

void cp_os_lock(void) {
    guard_against_fork();
    pthread_mutex_lock(&shared_state);
}

void cp_os_unlock(void) {
    pthread_mutex_unlock(&shared_state);
}

void cp_posix_hold_fork(void) {
    guard_against_fork();
    pthread_rwlock_rdlock(&fork_guard);
}

void cp_posix_release_fork(void) {
    pthread_rwlock_unlock(&fork_guard);
}
