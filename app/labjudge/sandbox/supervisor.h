/* What the parts of the supervisor share. supervisor.py packs Request and unpacks Reply field by field. */
#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { STDERR_START_BYTES = 32 * 1024, STDERR_END_BYTES = 64 * 1024, UNCOUNTED = -1 };

/* Followed by the arguments and then the environment, each string ended by a zero. */
struct Request {
    int64_t cpu_ms, wall_ms, memory_bytes, output_bytes, threads;
    int64_t stack_bytes, address_bytes; /* 0: no bound on the address space */
    int64_t file_bytes, files;          /* UNCOUNTED: no quota */
    int64_t merge_streams, inspects_itself, argument_count;
};

enum Stop { NOT_STOPPED, STOP_CPU, STOP_WALL, STOP_MEMORY, STOP_OUTPUT, STOP_THREADS, STOP_STARVED, STOP_FILES };

/* Followed by the start of stderr and, if that is not all of it, by its end. */
struct Reply {
    int64_t wait_status, stop, cpu_us, wall_us, delayed_us, memory_kib, stack_kib, stderr_size;
};

/* What the supervisor tends while a command runs. */
struct Streams {
    int output, errors; /* the reading ends of its pipes */
    int output_file;    /* the judge's, which gets the output */
    int file_calls;     /* readable when a call waits for answer_file_call; -1 without a quota */
};

/* Says what failed, with errno, and exits. The judge takes that for its own failure. */
_Noreturn void die(const char *what);

/* confine.c */
int landlock_version(void);
void prepare_confinement(char **grants, const void *filter, size_t filter_size);
const char *confine(const struct Request *request); /* NULL, or the step that failed */
void hold_own_files(pid_t child);
void release_own_files(void);

/* quota.c */
int start_counting_files(void); /* returns Streams.file_calls */
enum Stop answer_file_call(const struct Request *request);
int64_t most_files_held(void);

/* watch.c */
void watch(pid_t child, const struct Request *request, const struct Streams *streams, int child_signals, struct Reply *reply);
size_t copy_stderr(char *target);
