/* Linked into a program that is checked for clean memory, beside AddressSanitizer, whose own search for leaks needs
 * ptrace. It logs every block. When the program ends, a block is lost if it was not freed and no pointer leads to it:
 * from static data, from another block that is not lost, or from the stack if exit() was called. Anything that looks
 * like such a pointer counts as one, so a doubt is always settled in the program's favour. */
#define _GNU_SOURCE
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int __sanitizer_install_malloc_and_free_hooks(void (*)(void *, size_t), void (*)(void *));
int __sanitizer_get_ownership(void *);
size_t __sanitizer_get_allocated_size(void *);
size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
void __sanitizer_set_report_fd(void *);
void __real_exit(int) __attribute__((noreturn));
extern char __executable_start, etext;
extern char __libc_single_threaded __attribute__((weak));
extern void *__libc_stack_end;

enum { MAX_BLOCKS = 1 << 22, MAX_FRAMES = 16, MAX_STACKS = 16, REPORT_FD = 20 };

struct block { uintptr_t start, end; int reached; };
struct stack { void *frames[MAX_FRAMES]; long blocks; };

static void **logged;
static size_t logged_count, block_count, pending_count;
static struct block *blocks, **pending;
static char *live_stack;
static int ending, report = 2;

static void *pages(size_t bytes) {
    void *made = mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return made == MAP_FAILED ? NULL : made;
}

static void on_malloc(void *block, size_t size) {
    size_t at = ending ? MAX_BLOCKS : __atomic_fetch_add(&logged_count, 1, __ATOMIC_RELAXED);
    if (at < MAX_BLOCKS) logged[at] = block;
}

static void on_free(void *block) {}

__attribute__((constructor(101))) static void begin(void) {
    /* The program may close or reopen its standard error. */
    if (dup2(2, REPORT_FD) == REPORT_FD) report = REPORT_FD;
    __sanitizer_set_report_fd((void *)(intptr_t)report);
    logged = pages(MAX_BLOCKS * sizeof *logged);
    if (logged && __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free)) dprintf(report, "labjudge: watching\n");
}

/* Returning from main does not come through here. */
void __wrap_exit(int status) {
    __builtin_unwind_init();
    char here;
    live_stack = &here;
    __real_exit(status);
}

static int by_start(const void *one, const void *other) {
    uintptr_t first = ((const struct block *)one)->start, second = ((const struct block *)other)->start;
    return (first > second) - (first < second);
}

static void list_unfreed(void) {
    size_t count = 0;
    for (size_t at = 0; at < logged_count; at++)
        if (__sanitizer_get_ownership(logged[at])) {
            uintptr_t start = (uintptr_t)logged[at];
            blocks[count++] = (struct block){start, start + __sanitizer_get_allocated_size(logged[at])};
        }
    qsort(blocks, count, sizeof *blocks, by_start);
    for (size_t at = 0; at < count; at++) /* an address is used again after it was freed */
        if (!at || blocks[at].start != blocks[at - 1].start) blocks[block_count++] = blocks[at];
}

static void follow_pointers(uintptr_t from, uintptr_t to) {
    for (from = (from + 7) & ~(uintptr_t)7; from + sizeof from <= to; from += sizeof from) {
        uintptr_t word = *(uintptr_t *)from;
        size_t low = 0, high = word < blocks[0].start ? 0 : block_count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (blocks[middle].start <= word) low = middle + 1; else high = middle;
        }
        struct block *found = low ? &blocks[low - 1] : NULL;
        if (found && word <= found->end && !found->reached) {
            found->reached = 1;
            pending[pending_count++] = found;
        }
    }
}

static int follow_static_data(struct dl_phdr_info *module, size_t size, void *unused) {
    if (strstr(module->dlpi_name, "san.so")) return 0; /* a sanitizer remembers blocks that the program has lost */
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        uintptr_t start = part->p_type == PT_TLS ? (uintptr_t)module->dlpi_tls_data : module->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_TLS ? start != 0 : part->p_type == PT_LOAD && part->p_flags & PF_W)
            follow_pointers(start, start + part->p_memsz);
    }
    return 0;
}

static int is_the_programs(void *address) { return (char *)address >= &__executable_start && (char *)address < &etext; }

/* What a library allocates for itself, such as a thread's tables, lies several calls away from the program. */
static int was_asked_for(struct stack *stack) {
    for (int at = 1; at < MAX_FRAMES && stack->frames[at]; at++) {
        char name[200];
        if (is_the_programs(stack->frames[at])) return 1;
        __sanitizer_symbolize_pc(stack->frames[at], "%m %f", name, sizeof name);
        if (strstr(name, "/ld-") || strstr(name, "pthread") || strstr(name, "__cxa_")) return 0;
    }
    return 0;
}

static void report_lost(void) {
    static struct stack stacks[MAX_STACKS];
    size_t count = 0;
    for (struct block *block = blocks; block < blocks + block_count; block++) {
        if (block->reached) continue;
        struct stack stack = {{0}};
        int thread;
        __asan_get_alloc_stack((void *)block->start, stack.frames, MAX_FRAMES, &thread);
        size_t at = 0;
        while (at < count && memcmp(stacks[at].frames, stack.frames, sizeof stack.frames)) at++;
        if (at == count && count < MAX_STACKS) stacks[count++] = stack;
        if (at < count) stacks[at].blocks++;
    }
    for (struct stack *stack = stacks; stack < stacks + count; stack++) {
        if (!was_asked_for(stack)) continue;
        dprintf(report, "\nlabjudge: lost %ld\n", stack->blocks);
        for (int at = 0; at < MAX_FRAMES && stack->frames[at]; at++) {
            char place[400];
            if (!is_the_programs(stack->frames[at])) continue;
            __sanitizer_symbolize_pc(stack->frames[at], "%s:%l", place, sizeof place);
            dprintf(report, "@%s\n", place);
        }
    }
}

/* The lowest priority runs last, after atexit functions and the destructors of static objects. */
__attribute__((destructor(101))) static void end(void) {
    ending = 1;
    /* Not every pointer could be seen: in a block that is not logged, or on the stack of another thread. */
    if (!logged || logged_count > MAX_BLOCKS || (&__libc_single_threaded && !__libc_single_threaded)) return;
    blocks = pages(logged_count * sizeof *blocks);
    pending = pages(logged_count * sizeof *pending);
    if (!blocks || !pending) return;
    list_unfreed();
    dl_iterate_phdr(follow_static_data, NULL);
    if (live_stack) follow_pointers((uintptr_t)live_stack, (uintptr_t)__libc_stack_end);
    while (pending_count) {
        struct block *block = pending[--pending_count];
        follow_pointers(block->start, block->end);
    }
    report_lost();
}
