/* The supervisor: runs one confined command after another, and reports what each used.
 *
 * Theory of operation. The judge starts one supervisor for each sandbox, as an unprivileged user, and inside
 * bubblewrap where the host allows. Its standard input is a packet socket. The first packet is a seccomp filter; the
 * answer is the kernel's Landlock version. Each later packet is a Request with two memory files attached, the
 * command's standard input and a place for its output. The supervisor forks; the child confines itself (confine.c) and
 * executes the command; the parent measures it until it ends or passes a limit (watch.c), kills its process group, and
 * answers with a Reply. It knows no verdicts. Under a quota it also counts the command's files (quota.c),
 * and in a dialogue it asks the judge for the input, piece by piece (dialogue.c).
 *
 * The command prints into a pipe. Given the file itself, it would erase its output by opening /dev/stdout again.
 *
 * The command cannot reach the supervisor: the socket is closed on exec, the supervisor is not dumpable, and the
 * filter lets a process signal itself alone. When the socket closes, the supervisor kills the command and exits, so
 * nothing outlives the judge. Any failure of its own ends it with a line on stderr.
 *
 *     supervisor serve FOLDER [r:PATH | w:PATH]...
 *     supervisor become ID COMMAND...        give up root, then execute COMMAND
 */
#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUEST_BYTES = 128 * 1024, BUSY_RETRIES = 2000 };

static struct {
    struct Request request;
    char strings[REQUEST_BYTES];
} incoming;
static struct {
    struct Reply reply;
    char text[STDERR_START_BYTES + STDERR_END_BYTES];
} outgoing;
static char *words[REQUEST_BYTES + 2];

/* The child shares this memory until it executes the command. */
static const char *volatile failed_step;
static volatile int failed_errno;

_Noreturn void die(const char *what) {
    fprintf(stderr, "%s: %s\n", what, strerror(errno));
    _exit(1);
}

static _Noreturn void become(unsigned id, char **command) {
    if (setgroups(0, NULL) || setresgid(id, id, id) || setresuid(id, id, id)) die("giving up root");
    execv(command[0], command);
    die(command[0]);
}

/* Fills `incoming`, and `words` with two lists that each end in NULL. Exits when the judge hangs up. */
static void receive_request(int streams[2]) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(2 * sizeof(int))];
    } control;
    struct iovec part = {&incoming, sizeof incoming - 1};
    struct msghdr packet = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    ssize_t size = recvmsg(JUDGE, &packet, MSG_CMSG_CLOEXEC);
    if (size <= 0) _exit(0);
    errno = EMSGSIZE;
    if (packet.msg_flags & (MSG_TRUNC | MSG_CTRUNC) || !CMSG_FIRSTHDR(&packet)) die("reading a request");
    memcpy(streams, CMSG_DATA(&control.header), 2 * sizeof(int));

    int64_t count = 0;
    for (char *word = incoming.strings; word < (char *)&incoming + size; word += strlen(word) + 1) {
        words[count++] = word;
        if (count == incoming.request.argument_count) words[count++] = NULL;
    }
    words[count] = NULL;
}

static _Noreturn void execute(pid_t supervisor, int input, int output, int errors) {
    sigset_t none;
    sigemptyset(&none);
    const char *step = "preparing the command";
    if (!setpgid(0, 0) && !prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == supervisor &&
        !sigprocmask(SIG_SETMASK, &none, NULL) && dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(errors, STDERR_FILENO) >= 0 && !(step = confine(&incoming.request))) {
        execve(words[0], words, words + incoming.request.argument_count + 1);
        step = words[0];
    }
    failed_errno = errno;
    failed_step = step;
    _exit(127);
}

static pid_t fork_command(int input, int output, int errors) {
    pid_t supervisor = getpid();
    failed_step = NULL;
    pid_t child = vfork();
    if (child == 0) execute(supervisor, input, output, errors);
    if (child < 0) die("fork");
    return child;
}

static pid_t start(int input, int output, int errors) {
    for (int attempt = 0;; attempt++) {
        pid_t child = fork_command(input, output, errors);
        if (!failed_step) return child;
        waitpid(child, NULL, 0);
        errno = failed_errno;
        /* A program just written is "busy" while a child forked by another thread of the judge still holds it open. */
        if (errno != ETXTBSY || attempt == BUSY_RETRIES) die(failed_step);
        usleep(1000);
    }
}

static void open_pipe(int ends[2]) {
    if (pipe2(ends, O_CLOEXEC) || fcntl(ends[0], F_SETFL, O_NONBLOCK)) die("pipe");
}

static void run_one(int child_signals) {
    int files[2], output[2], errors[2];
    receive_request(files);
    open_pipe(output), open_pipe(errors);
    int calls = listen_to_calls(&incoming.request);
    if (incoming.request.files != UNCOUNTED) start_counting_files();
    int input = incoming.request.dialogue ? start_dialogue(files[0]) : files[0];
    pid_t child = start(input, incoming.request.merge_streams ? errors[1] : output[1], errors[1]);
    if (incoming.request.inspects_itself) hold_own_files(child);
    /* The writing ends stay open here, so that a pipe never reads as ended while the child lives. */
    struct Streams streams = {output[0], errors[0], files[1], calls};
    watch(child, &incoming.request, &streams, child_signals, &outgoing.reply);
    if (incoming.request.dialogue) end_dialogue();
    if (send(JUDGE, &outgoing, sizeof outgoing.reply + copy_stderr(outgoing.text), MSG_NOSIGNAL) < 0) _exit(0);
    for (int end = 0; end < 2; end++) close(files[end]), close(output[end]), close(errors[end]);
    release_own_files();
}

/* Memory is measured through /proc, so one that shows another pid namespace would give wrong verdicts. */
static void check_proc(void) {
    char own[32] = "";
    errno = ESRCH;
    if (readlink("/proc/self", own, sizeof own - 1) < 0 || atoi(own) != getpid()) die("/proc/self");
}

/* The judge's soft limits are neither the supervisor's nor the command's. */
static void lift_soft_limits(void) {
    struct rlimit limit;
    for (int resource = 0; resource < RLIM_NLIMITS; resource++)
        if (!getrlimit(resource, &limit)) setrlimit(resource, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static _Noreturn void serve(const char *folder, char **grants) {
    if (chdir(folder)) die(folder);
    if (prctl(PR_SET_DUMPABLE, 0) || prctl(PR_SET_CHILD_SUBREAPER, 1)) die("prctl");
    check_proc();
    lift_soft_limits();
    umask(022);
    /* So that a program that reads a stray pointer fails the same way each time. Docker refuses this, at no harm. */
    personality(ADDR_NO_RANDOMIZE);
    /* Whatever the judge ignores would stay ignored in every command. */
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    sigset_t ended;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    sigprocmask(SIG_SETMASK, &ended, NULL);
    int child_signals = signalfd(-1, &ended, SFD_CLOEXEC | SFD_NONBLOCK);
    if (child_signals < 0) die("signalfd");

    ssize_t filter_size = recv(JUDGE, incoming.strings, sizeof incoming.strings, 0);
    if (filter_size <= 0) _exit(0);
    prepare_confinement(grants, incoming.strings, filter_size);
    int64_t version = landlock_version();
    if (send(JUDGE, &version, sizeof version, MSG_NOSIGNAL) < 0) _exit(0);
    for (;;) run_one(child_signals);
}

int main(int count, char **arguments) {
    if (count > 3 && !strcmp(arguments[1], "become")) become(atoi(arguments[2]), arguments + 3);
    if (count > 2 && !strcmp(arguments[1], "serve")) serve(arguments[2], arguments + 3);
    errno = EINVAL;
    die("usage");
}
