/* Has the kernel hold some of a command's system calls until the supervisor has seen them: seccomp's user notification.
 *
 * A process can have one listener only, so the quota and the dialogue share this one. The supervisor makes none of these
 * calls, so it takes the filter itself and each command inherits it. The command's own filter comes on top, and its
 * refusals win; calls of another architecture are among them. No answer lets through what that filter refuses. */
#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ASK BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define ASK_ABOUT(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), ASK
#define ASK_IF(call, argument, test, value) \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4), LOAD(args[argument]), BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, 1), ASK, ALLOW

static const struct sock_filter first[] = {LOAD(nr)}, last[] = {ALLOW};
static const struct sock_filter about_files[] = {
    ASK_IF(SYS_openat, 2, BPF_JSET, O_CREAT), ASK_ABOUT(SYS_unlinkat), ASK_ABOUT(SYS_renameat), ASK_ABOUT(SYS_renameat2),
#ifdef SYS_open
    ASK_IF(SYS_open, 1, BPF_JSET, O_CREAT), ASK_ABOUT(SYS_creat), ASK_ABOUT(SYS_unlink), ASK_ABOUT(SYS_rename),
#endif
};
static const struct sock_filter about_input[] = {
    ASK_ABOUT(SYS_read), ASK_ABOUT(SYS_readv), ASK_IF(SYS_ioctl, 1, BPF_JEQ, TCGETS),
};

static int listener = -1;

ssize_t read_unheld(int file, void *target, size_t size) {
    return listener < 0 ? read(file, target, size) : preadv2(file, &(struct iovec){target, size}, 1, -1, 0);
}

static void append(struct sock_fprog *program, const struct sock_filter *part, size_t size) {
    memcpy(program->filter + program->len, part, size);
    program->len += size / sizeof *part;
}

int listen_to_calls(const struct Request *request) {
    if (listener >= 0 || (request->files == UNCOUNTED && !request->dialogue)) return listener;
    struct sock_filter instructions[(sizeof first + sizeof about_files + sizeof about_input + sizeof last) / sizeof *first];
    struct sock_fprog program = {0, instructions};
    append(&program, first, sizeof first);
    if (request->files != UNCOUNTED) append(&program, about_files, sizeof about_files);
    if (request->dialogue) append(&program, about_input, sizeof about_input);
    append(&program, last, sizeof last);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) die("prctl");
    listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    if (listener < 0) die("seccomp's user notification");
    return listener;
}

int a_call_is_held(void) {
    struct pollfd held = {listener, POLLIN, 0};
    return poll(&held, 1, 0) > 0 && held.revents & POLLIN;
}

enum Stop answer_call(const struct Request *request) {
    struct seccomp_notif call = {0};
    /* ENOENT: a signal took the thread out of its call. */
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call)) {
        if (errno != ENOENT) die("receiving a call");
        return NOT_STOPPED;
    }
    struct seccomp_notif_resp answer = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    int descriptor = call.data.args[0];
    if (call.data.nr == SYS_read || call.data.nr == SYS_readv) {
        see_read(call.pid, descriptor);
    } else if (call.data.nr == SYS_ioctl) {
        /* Success, with no call made, is how isatty says yes. Free Pascal then flushes each write. */
        if (request->terminal && descriptor == STDOUT_FILENO) answer.flags = 0;
    } else if (most_files_held() > request->files) {
        return STOP_FILES;
    }
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer) && errno != ENOENT) die("answering a call");
    return NOT_STOPPED;
}
