/* Measures a running command, and stops it at a limit. */
#include "supervisor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    LOOK_EVERY_MS = 5,
    /* A longer gap between two looks means that the host stood still, which is not the command's time. */
    LONGEST_GAP_US = 100 * 1000,
    /* Past its wall limit, a command is stopped once it has been found asleep this often. One that is waiting for a
     * processor is left to its processor limit, for up to PATIENCE times the wall limit. */
    LOOKS_ASLEEP = 10,
    PATIENCE = 20,
    CHUNK = 64 * 1024,
    WIDE_PIPE_BYTES = 1024 * 1024,
};

static struct {
    char start[STDERR_START_BYTES], end[2 * STDERR_END_BYTES + CHUNK];
    size_t size, end_size;
} kept;

static int64_t microseconds(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) ? 0 : now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static size_t smaller(size_t one, size_t other) { return one < other ? one : other; }

static size_t drain(int errors) {
    char *fresh = kept.end + kept.end_size;
    ssize_t size = read_unheld(errors, fresh, CHUNK);
    if (size <= 0) return 0;
    if (kept.size < STDERR_START_BYTES) memcpy(kept.start + kept.size, fresh, smaller(size, STDERR_START_BYTES - kept.size));
    kept.size += size;
    kept.end_size += size;
    if (kept.end_size > 2 * STDERR_END_BYTES) {
        memmove(kept.end, kept.end + kept.end_size - STDERR_END_BYTES, STDERR_END_BYTES);
        kept.end_size = STDERR_END_BYTES;
    }
    return size;
}

/* Moves what waits in the pipe to the judge's file, up to one byte past the limit. */
static size_t pass_on(const struct Streams *streams, const struct Request *request, int64_t *printed) {
    if (*printed > request->output_bytes) return 0;
    size_t room = request->output_bytes + 1 - *printed;
    ssize_t size = splice(streams->output, NULL, streams->output_file, NULL, room, SPLICE_F_NONBLOCK);
    if (size < 0 && errno == EAGAIN) return 0;
    if (size < 0) die("keeping the output");
    /* Only for speed, and only once the output proves long. */
    if (*printed < CHUNK && *printed + size >= CHUNK) fcntl(streams->output, F_SETPIPE_SZ, WIDE_PIPE_BYTES);
    *printed += size;
    return size;
}

size_t copy_stderr(char *target) {
    size_t start = smaller(kept.size, STDERR_START_BYTES);
    size_t end = kept.size > start ? smaller(kept.end_size, STDERR_END_BYTES) : 0;
    memcpy(target, kept.start, start);
    memcpy(target + start, kept.end + kept.end_size - end, end);
    return start + end;
}

/* Empty if the thread has gone. The text lasts until the next call. */
static const char *thread_file(pid_t process, pid_t thread, const char *name) {
    static char text[8192];
    char path[96];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", process, thread, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read_unheld(file, text, sizeof text - 1);
    if (file >= 0) close(file);
    text[size > 0 ? size : 0] = 0;
    return text;
}

/* Labels start with a line end, which the kernel escapes in the one field that a command can set, its name. */
static int64_t field(const char *status, const char *label) {
    const char *found = strstr(status, label);
    return found ? atoll(found + strlen(label)) : 0;
}

/* The status of the first thread for which `wanted` holds, or NULL. */
static const char *find_thread(pid_t process, int (*wanted)(const char *status)) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    DIR *threads = opendir(path);
    const char *found = NULL;
    for (struct dirent *entry; threads && !found && (entry = readdir(threads));) {
        const char *status = thread_file(process, atoi(entry->d_name), "status");
        if (wanted(status)) found = status;
    }
    if (threads) closedir(threads);
    return found;
}

/* A main thread that has exited shows no memory, while the other threads go on using it. */
static int shows_memory(const char *status) { return strstr(status, "\nVmRSS:") != NULL; }

static int is_awake(const char *status) { return strstr(status, "\nState:\tR") || strstr(status, "\nState:\tD"); }

static int group_is_awake(pid_t group) {
    DIR *processes = opendir("/proc");
    int awake = 0;
    for (struct dirent *entry; processes && !awake && (entry = readdir(processes));) {
        pid_t process = atoi(entry->d_name);
        awake = process > 0 && getpgid(process) == group && find_thread(process, is_awake);
    }
    if (processes) closedir(processes);
    return awake;
}

static int64_t processor_time(pid_t child) {
    clockid_t clock;
    return clock_getcpuclockid(child, &clock) ? 0 : microseconds(clock);
}

static enum Stop look_at_usage(pid_t child, const struct Request *request, struct Reply *reply) {
    const char *status = find_thread(child, shows_memory);
    if (status) {
        int64_t memory_kib = field(status, "\nVmRSS:") + field(status, "\nVmSwap:") + field(status, "\nVmPTE:");
        int64_t stack_kib = field(status, "\nVmStk:");
        if (memory_kib > reply->memory_kib) reply->memory_kib = memory_kib;
        if (stack_kib > reply->stack_kib) reply->stack_kib = stack_kib;
        if (memory_kib * 1024 > request->memory_bytes) return STOP_MEMORY;
        if (field(status, "\nThreads:") > request->threads) return STOP_THREADS;
    }
    return processor_time(child) > request->cpu_ms * 1000 ? STOP_CPU : NOT_STOPPED;
}

static int has_ended(pid_t child, int child_signals) {
    struct signalfd_siginfo signal;
    siginfo_t state = {0};
    /* Left unreaped, so that its pid still names its process group and nobody else's. */
    return read_unheld(child_signals, &signal, sizeof signal) > 0 &&
           !waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) && state.si_pid;
}

static void end_group(pid_t child, struct Reply *reply) {
    int status;
    struct rusage used;
    kill(-child, SIGKILL);
    if (wait4(child, &status, 0, &used) != child) die("wait");
    while (wait(NULL) > 0) continue; /* a compiler's orphans */
    reply->wait_status = status;
    reply->cpu_us = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000LL + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    if (used.ru_maxrss > reply->memory_kib) reply->memory_kib = used.ru_maxrss;
}

/* A command that is refused input while its only thread waits for some will never print again. */
static enum Stop obey_the_judge(pid_t child, struct Reply *reply) {
    enum Order order = take_order();
    if (order == HUNG_UP) {
        end_group(child, reply);
        _exit(0);
    }
    if (order == STOP) return STOP_ORDERED;
    return waits_in_vain() && field(thread_file(child, child, "status"), "\nThreads:") == 1 ? STOP_STUCK : NOT_STOPPED;
}

void watch(pid_t child, const struct Request *request, const struct Streams *streams, int child_signals, struct Reply *reply) {
    *reply = (struct Reply){0};
    kept.size = kept.end_size = 0;
    int64_t started = microseconds(CLOCK_MONOTONIC), looked = started, counted = started, watched_us = 0, printed = 0;
    int found_asleep = 0, trickling = 0;
    while (!reply->stop) {
        /* Waking for each small write would slow a program that prints line by line, so a trickle is left to gather. */
        struct pollfd events[] = {
            {child_signals, POLLIN, 0}, {JUDGE, POLLIN, 0}, {streams->calls, POLLIN, 0},
            {streams->output, POLLIN, 0}, {streams->errors, POLLIN, 0},
        };
        poll(events, trickling ? 3 : 5, trickling ? 1 : LOOK_EVERY_MS);
        if (events[0].revents && has_ended(child, child_signals)) break;
        int64_t now = microseconds(CLOCK_MONOTONIC);
        if (!waits_for_the_judge()) watched_us += smaller(now - counted, LONGEST_GAP_US);
        counted = now;
        if (events[1].revents && (reply->stop = obey_the_judge(child, reply))) break;
        size_t drained = drain(streams->errors) + pass_on(streams, request, &printed);
        trickling = drained > 0 && drained < CHUNK / 4;
        if (printed > request->output_bytes) {
            reply->stop = STOP_OUTPUT;
            break;
        }

        int due = now - looked >= LOOK_EVERY_MS * 1000, call_waits = events[2].revents & POLLIN;
        /* The bound on files rests on the count of threads, so that is taken before each call. */
        if (due || (call_waits && request->files != UNCOUNTED)) reply->stop = look_at_usage(child, request, reply);
        if (due) looked = now;
        if (due && !reply->stop && !waits_for_the_judge() && watched_us > request->wall_ms * 1000) {
            /* A thread whose call is held sleeps too, but only because the supervisor is late. */
            if (!group_is_awake(child) && !a_call_is_held() && ++found_asleep == LOOKS_ASLEEP)
                reply->stop = waits_in_vain() ? STOP_STUCK : STOP_WALL;
            if (watched_us > PATIENCE * request->wall_ms * 1000) reply->stop = STOP_STARVED;
        }
        if (call_waits && !reply->stop) reply->stop = answer_call(request);
        if (!reply->stop && waits_for_input()) {
            while (pass_on(streams, request, &printed)) continue;
            if (printed <= request->output_bytes) ask_the_judge(printed);
        } else if (due && !reply->stop && request->dialogue && !request->terminal) {
            mention_late_output(printed, processor_time(child));
        }
    }
    reply->wall_us = microseconds(CLOCK_MONOTONIC) - started;
    /* The second number in schedstat is the nanoseconds spent waiting for a processor. */
    if (reply->stop == STOP_WALL) reply->delayed_us = field(thread_file(child, child, "schedstat"), " ") / 1000;
    end_group(child, reply);
    while (drain(streams->errors) + pass_on(streams, request, &printed)) continue;
    reply->stderr_size = kept.size;
    if (request->files != UNCOUNTED && most_files_held() > request->files) reply->stop = STOP_FILES;
}
