/* `fstream file("input.txt")` and the mode "r+" ask to write as well, which a program seldom may. They get to read.
 * A refused write is said on stderr, as the crash that usually follows would not show its cause.
 * Compiled as C or as C++, and linked only into a program that may need it. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef FILE *Open(const char *, const char *);
typedef FILE *Reopen(const char *, const char *, FILE *);

FILE *fopen64(const char *path, const char *mode) {
    Open *plain = __extension__(Open *)dlsym(RTLD_NEXT, "fopen64");
    FILE *file = plain(path, mode);
    int cause = errno;
    if (file) return file;
    if (mode[0] == 'r') return strchr(mode, '+') ? plain(path, "r") : NULL;
    if (cause == EACCES || cause == EROFS) fprintf(stderr, "fopen: writing to %.200s is not allowed\n", path);
    errno = cause;
    return NULL;
}

FILE *fopen(const char *path, const char *mode) { return fopen64(path, mode); }

FILE *freopen64(const char *path, const char *mode, FILE *stream) {
    Reopen *plain = __extension__(Reopen *)dlsym(RTLD_NEXT, "freopen64");
    FILE *file = plain(path, mode, stream);
    int cause = errno;
    if (!file && path && stream == stdout && (cause == EACCES || cause == EROFS))
        fprintf(stderr, "freopen: standard output may not go to %.200s\n", path);
    errno = cause;
    return file;
}

FILE *freopen(const char *path, const char *mode, FILE *stream) { return freopen64(path, mode, stream); }
