/* Preloaded into a command that is to behave as at a terminal: the C library then flushes its output before each read. */
#include <stdio.h>

__attribute__((constructor)) static void buffer_by_lines(void) {
    setvbuf(stdin, NULL, _IOLBF, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

/* AddressSanitizer would refuse to start, as its library is no longer the first. */
const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
