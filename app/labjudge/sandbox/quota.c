/* Counts the files that a command has made in its working folder, and lets it make no more once they are too many.
 *
 * Looking now and then would let a burst through, and a listing misses a file that was removed but is still open or
 * mapped. So each call that may make, remove or rename a file waits for the supervisor (seccomp's user notification),
 * which first reads from inotify what has happened so far. A file counts from its creation until the kernel frees it.
 * The call's arguments are never read: Landlock and the mounts decide where it works.
 *
 * Each thread may have one call under way, so the files never number more than the quota plus the threads. */
#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ASK BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define ASK_ABOUT(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), ASK
#define ASK_IF_CREATING(call, flags) \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4), LOAD(args[flags]), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_CREAT, 0, 1), ASK, ALLOW

/* The command's own filter comes on top, and its refusals win; calls of another architecture are among them. */
static struct sock_filter asking[] = {
    LOAD(nr),
    ASK_IF_CREATING(SYS_openat, 2), ASK_ABOUT(SYS_unlinkat), ASK_ABOUT(SYS_renameat), ASK_ABOUT(SYS_renameat2),
#ifdef SYS_open
    ASK_IF_CREATING(SYS_open, 1), ASK_ABOUT(SYS_creat), ASK_ABOUT(SYS_unlink), ASK_ABOUT(SYS_rename),
#endif
    ALLOW,
};

static int listener = -1, changes;
static int64_t files, most_files;

/* The supervisor makes none of these calls, so it takes the filter itself and each command inherits it. */
static void listen_to_commands(void) {
    struct sock_fprog program = {sizeof asking / sizeof *asking, asking};
    changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    /* inotify merges like events that follow each other, so those that part two creations are asked for too. */
    if (changes < 0 || inotify_add_watch(changes, ".", IN_CREATE | IN_DELETE | IN_MOVED_FROM) < 0) die("inotify");
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) die("prctl");
    listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    if (listener < 0) die("seccomp's user notification");
}

int64_t most_files_held(void) {
    _Alignas(struct inotify_event) char events[4096];
    for (ssize_t size; (size = read(changes, events, sizeof events)) > 0;) {
        const struct inotify_event *event;
        for (char *at = events; at < events + size; at += sizeof *event + event->len) {
            event = (const struct inotify_event *)at;
            if (event->mask & IN_DELETE_SELF) files--;
            if (!(event->mask & IN_CREATE)) continue;
            /* A file that cannot be watched counts to the end of the run. */
            inotify_add_watch(changes, event->name, IN_DELETE_SELF);
            if (++files > most_files) most_files = files;
        }
    }
    return most_files;
}

int start_counting_files(void) {
    if (listener < 0) listen_to_commands();
    char of_the_judge[4096];
    while (read(changes, of_the_judge, sizeof of_the_judge) > 0) continue;
    files = most_files = 0;
    return listener;
}

enum Stop answer_file_call(const struct Request *request) {
    struct seccomp_notif call = {0};
    /* ENOENT: a signal took the thread out of its call. */
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call)) {
        if (errno != ENOENT) die("receiving a call");
        return NOT_STOPPED;
    }
    if (most_files_held() > request->files) return STOP_FILES;
    struct seccomp_notif_resp answer = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer) && errno != ENOENT) die("answering a call");
    return NOT_STOPPED;
}
