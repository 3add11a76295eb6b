/* The inner layer: resource limits, Landlock and seccomp. None needs root or a namespace. */
#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* Spelled out, because the running kernel is often newer than the installed headers. The numbers of these three calls
 * are the same on x86-64 and aarch64. */
enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446, ASK_VERSION = 1, PATH_BENEATH = 1 };
enum {
    EXECUTE = 1 << 0, WRITE_FILE = 1 << 1, READ_FILE = 1 << 2, READ_DIR = 1 << 3, REMOVE_DIR = 1 << 4,
    REMOVE_FILE = 1 << 5, MAKE_DIR = 1 << 7, MAKE_REG = 1 << 8, TRUNCATE = 1 << 14,
    READING = EXECUTE | READ_FILE | READ_DIR,
    WRITING = READING | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | TRUNCATE,
    OF_A_FILE = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE,
};

/* Where the filter holds this number it means the command's own pid. syscalls.py has the same constant. */
enum { OWN_PID = 0x7ffffff3, MAX_OWN_PIDS = 16 };
enum { OPEN_FILES = 256, SPARE_THREADS = 1024 };
enum { MAX_GRANTS = 200, OWN_FILES = 3 };

static struct Denied {
    uint64_t files, network, scopes;
} denied;
static struct __attribute__((packed)) Rule {
    uint64_t rights;
    int32_t descriptor;
} granted[MAX_GRANTS];
static int granted_count, ruleset = -1;
static const char *const own_files[OWN_FILES] = {"maps", "cmdline", "environ"};
static int held[OWN_FILES], held_count;
static struct sock_filter instructions[BPF_MAXINSNS];
static struct sock_fprog program = {0, instructions};
static __u32 *own_pids[MAX_OWN_PIDS + 1];

int landlock_version(void) {
    long version = syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);
    return version > 0 ? version : 0;
}

static int add_rule(int rules, struct Rule rule) { return syscall(ADD_RULE, rules, PATH_BENEATH, &rule, 0); }

/* A ruleset of everything granted, or -1. */
static int new_ruleset(void) {
    int rules = syscall(CREATE_RULESET, &denied, sizeof denied, 0);
    for (int at = 0; rules >= 0 && at < granted_count; at++)
        if (add_rule(rules, granted[at])) return -1;
    return rules;
}

/* These files exist only once the child does, so it makes a ruleset of its own. */
static int new_ruleset_with_own_files(void) {
    int rules = new_ruleset(), own = open("/proc/self", O_PATH | O_CLOEXEC);
    for (int at = 0; rules >= 0 && at < OWN_FILES; at++)
        if (add_rule(rules, (struct Rule){READ_FILE, openat(own, own_files[at], O_PATH | O_CLOEXEC)})) return -1;
    return rules;
}

/* A rule names an inode, and /proc makes a new one for a file that nobody holds whenever memory is short. */
void hold_own_files(pid_t child) {
    char path[64];
    for (; held_count < OWN_FILES; held_count++) {
        snprintf(path, sizeof path, "/proc/%d/%s", child, own_files[held_count]);
        held[held_count] = open(path, O_PATH | O_CLOEXEC);
    }
}

void release_own_files(void) {
    while (held_count) close(held[--held_count]);
}

static void grant(const char *path, uint64_t rights) {
    struct stat found;
    int opened = open(path, O_PATH | O_CLOEXEC);
    if (opened < 0 && errno == ENOENT) return;
    if (opened < 0 || fstat(opened, &found)) die(path);
    errno = E2BIG;
    if (granted_count == MAX_GRANTS) die(path);
    granted[granted_count++] = (struct Rule){S_ISDIR(found.st_mode) ? rights : rights & OF_A_FILE, opened};
}

static void build_ruleset(int version, char **grants) {
    /* Everything that this version can deny: version 2 adds REFER, 3 TRUNCATE, 4 TCP, 5 device ioctls, and 6 signals
     * and abstract sockets. */
    int file_rights = version >= 5 ? 16 : version >= 3 ? 15 : version == 2 ? 14 : 13;
    denied = (struct Denied){(1ULL << file_rights) - 1, version >= 4 ? 3 : 0, version >= 6 ? 3 : 0};
    for (; *grants; grants++) grant(*grants + 2, (**grants == 'w' ? WRITING : READING) & denied.files);
    ruleset = new_ruleset();
    if (ruleset < 0) die("creating the Landlock ruleset");
}

void prepare_confinement(char **grants, const void *filter, size_t filter_size) {
    errno = E2BIG;
    if (filter_size > sizeof instructions) die("the seccomp filter");
    memcpy(instructions, filter, filter_size);
    program.len = filter_size / sizeof *instructions;
    for (int at = 0, found = 0; at < program.len && found < MAX_OWN_PIDS; at++)
        if (instructions[at].k == OWN_PID) own_pids[found++] = &instructions[at].k;
    int version = landlock_version();
    if (version) build_ruleset(version, grants);
}

/* Never above the judge's own hard limit, which only root could raise. host_limits.py has seen that it is enough. */
static int bound(int resource, rlim_t soft, rlim_t hard) {
    struct rlimit limit;
    if (getrlimit(resource, &limit)) return -1;
    if (hard < limit.rlim_max) limit.rlim_max = hard;
    limit.rlim_cur = soft < limit.rlim_max ? soft : limit.rlim_max;
    return setrlimit(resource, &limit);
}

/* These are backstops: watch.c stops the command first, and can then tell why. */
static int bound_resources(const struct Request *request) {
    struct sysinfo host;
    if (sysinfo(&host)) return -1;
    /* RLIMIT_NPROC may count all of the user's threads, and no user has more than the whole host. */
    rlim_t threads = host.procs + request->threads + SPARE_THREADS;
    rlim_t seconds = request->cpu_ms / 1000 + 2;
    rlim_t address_bytes = request->address_bytes ? (rlim_t)request->address_bytes : RLIM_INFINITY;
    return bound(RLIMIT_CPU, seconds, seconds + 1) || bound(RLIMIT_AS, address_bytes, address_bytes) ||
           bound(RLIMIT_FSIZE, request->file_bytes + 1, request->file_bytes + 1) ||
           bound(RLIMIT_NPROC, threads, threads) || bound(RLIMIT_NOFILE, OPEN_FILES, OPEN_FILES) ||
           /* A recursive program may ask for more stack; it is measured as memory all the same. */
           bound(RLIMIT_STACK, request->stack_bytes, RLIM_INFINITY) ||
           /* 1 rather than 0, which the kernel ignores when dumps are piped to a crash reporter. */
           bound(RLIMIT_CORE, 1, 1);
}

const char *confine(const struct Request *request) {
    for (__u32 **place = own_pids; *place; place++) **place = getpid();
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) return "giving up privileges";
    if (ruleset >= 0 && syscall(RESTRICT_SELF, request->inspects_itself ? new_ruleset_with_own_files() : ruleset, 0))
        return "entering Landlock";
    if (bound_resources(request)) return "setting resource limits";
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program)) return "entering seccomp";
    return NULL;
}
