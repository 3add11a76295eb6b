/* A program that starts a thread for each processor would pass the limit of threads on a large host. It is told of two.
 * C++'s hardware_concurrency asks get_nprocs. Compiled as C or as C++, and linked only into a program that may ask. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sys/sysinfo.h>
#include <unistd.h>

long plain_sysconf(int name) __asm__("__sysconf");

__attribute__((weak)) int get_nprocs(void) __THROW { return 2; }

__attribute__((weak)) long sysconf(int name) __THROW {
    return name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF ? 2 : plain_sysconf(name);
}
