/* What the parts of the supervisor share. supervisor.py packs Request and unpacks Reply field by field. */
#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { JUDGE = 0 }; /* the socket */
enum { STDERR_START_BYTES = 32 * 1024, STDERR_END_BYTES = 64 * 1024, UNCOUNTED = -1 };

/* Followed by the arguments and then the environment, each string ended by a zero. */
struct Request {
    int64_t cpu_ms, wall_ms, memory_bytes, output_bytes, threads;
    int64_t stack_bytes, address_bytes; /* 0: no bound on the address space */
    int64_t file_bytes, files;          /* UNCOUNTED: no quota */
    int64_t merge_streams, inspects_itself, dialogue, terminal, argument_count;
};

enum Stop {
    NOT_STOPPED, STOP_CPU, STOP_WALL, STOP_MEMORY, STOP_OUTPUT, STOP_THREADS, STOP_STARVED, STOP_FILES, STOP_ORDERED, STOP_STUCK
};

/* The judge's answer when it is told that a command waits for input. */
enum Order { GO_ON, END_INPUT, STOP, HUNG_UP };

/* Followed by the start of stderr and, if that is not all of it, by its end. */
struct Reply {
    int64_t wait_status, stop, cpu_us, wall_us, delayed_us, memory_kib, stack_kib, stderr_size;
};

/* What the supervisor tends while a command runs. */
struct Streams {
    int output, errors; /* the reading ends of its pipes */
    int output_file;    /* the judge's, which gets the output */
    int calls;          /* readable when a call waits for answer_call; -1 if none is ever held */
};

/* Says what failed, with errno, and exits. The judge takes that for its own failure. */
_Noreturn void die(const char *what);

/* confine.c */
int landlock_version(void);
void prepare_confinement(char **grants, const void *filter, size_t filter_size);
const char *confine(const struct Request *request); /* NULL, or the step that failed */
void hold_own_files(pid_t child);
void release_own_files(void);

/* calls.c */
int listen_to_calls(const struct Request *request); /* returns Streams.calls */
int a_call_is_held(void);
enum Stop answer_call(const struct Request *request);
ssize_t read_unheld(int file, void *target, size_t size); /* with read, the supervisor would wait for itself */

/* dialogue.c */
int start_dialogue(int source); /* returns the command's standard input */
void see_read(pid_t thread, int descriptor);
int waits_for_input(void), waits_for_the_judge(void), waits_in_vain(void);
void ask_the_judge(int64_t printed);
void mention_late_output(int64_t printed, int64_t cpu_us);
enum Order take_order(void);
void end_dialogue(void);

/* quota.c */
void start_counting_files(void);
int64_t most_files_held(void);

/* watch.c */
void watch(pid_t child, const struct Request *request, const struct Streams *streams, int child_signals, struct Reply *reply);
size_t copy_stderr(char *target);
