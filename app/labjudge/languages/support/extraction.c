/* Linked into a checked C++ program. `cin >> a[n]` stores its value inside the standard library, which AddressSanitizer
 * does not watch, so the linker sends each such call here first. checked_builds.py reads the names below. */
#include <string.h>

void *__asan_region_is_poisoned(void *, size_t);
void __asan_report_error(void *pc, void *bp, void *sp, void *address, int is_write, size_t);

static const char untouched[] = "\xfe was not stored";

/* At the end of the input nothing is stored, so `while (cin >> a[n]) n++;` may fill its array to the last element. */
#define CHECKED(name, type)                                                                             \
    void *__real_##name(void *, void *) __attribute__((weak));                                          \
    void *__wrap_##name(void *stream, void *target) {                                                   \
        if (!__asan_region_is_poisoned(target, sizeof(type))) return __real_##name(stream, target);     \
        type spare;                                                                                     \
        memcpy(&spare, untouched, sizeof spare);                                                        \
        stream = __real_##name(stream, &spare);                                                         \
        void **frame = __builtin_frame_address(0);                                                      \
        if (memcmp(&spare, untouched, sizeof spare))                                                    \
            __asan_report_error(__builtin_return_address(0), *frame, frame, target, 1, sizeof spare);   \
        return stream;                                                                                  \
    }

CHECKED(_ZNSirsERb, _Bool)
CHECKED(_ZNSirsERs, short)
CHECKED(_ZNSirsERt, unsigned short)
CHECKED(_ZNSirsERi, int)
CHECKED(_ZNSirsERj, unsigned)
CHECKED(_ZNSirsERl, long)
CHECKED(_ZNSirsERm, unsigned long)
CHECKED(_ZNSirsERx, long long)
CHECKED(_ZNSirsERy, unsigned long long)
CHECKED(_ZNSirsERf, float)
CHECKED(_ZNSirsERd, double)
CHECKED(_ZNSirsERe, long double)
CHECKED(_ZStrsIcSt11char_traitsIcEERSt13basic_istreamIT_T0_ES6_RS3_, char)
