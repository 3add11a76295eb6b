/* Chooses among a program's edits at run time: see Editor in editing/sites.py. It needs no header. */
#pragma GCC optimize("O0")
/* Warnings would crowd errors out of the log, and a problem may make errors of them. */
#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wformat-extra-args"
#pragma GCC diagnostic ignored "-Wformat-zero-length"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wmisleading-indentation"
#pragma GCC diagnostic ignored "-Wempty-body"
#pragma GCC diagnostic ignored "-Wunused-value"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wsequence-point"
#pragma GCC diagnostic ignored "-Wreturn-type"
#pragma GCC diagnostic ignored "-Wpedantic"
extern char *labjudge_getenv(const char *) __asm__("getenv");
extern long labjudge_atol(const char *) __asm__("atol");
extern int labjudge_dprintf(int, const char *, ...) __asm__("dprintf");
extern void labjudge_exit(int) __asm__("_exit");
static long labjudge_site, labjudge_variant, labjudge_limit, labjudge_steps;
static char labjudge_met[4096];

static long labjudge_step(int labjudge_here) {
    if (!labjudge_steps++) {
        labjudge_site = labjudge_atol(labjudge_getenv("LABJUDGE_SITE"));
        labjudge_variant = labjudge_atol(labjudge_getenv("LABJUDGE_VARIANT"));
        labjudge_limit = labjudge_atol(labjudge_getenv("LABJUDGE_STEPS"));
    }
    if (!labjudge_site) {
        if (!labjudge_met[labjudge_here]) labjudge_dprintf(2, "@site %d\n", labjudge_here);
        if (!(labjudge_steps & (labjudge_steps - 1))) labjudge_dprintf(2, "@steps %ld\n", labjudge_steps);
        labjudge_met[labjudge_here] = 1;
    }
    if (labjudge_steps > labjudge_limit) labjudge_exit(99);
    return labjudge_here == labjudge_site ? labjudge_variant : 0;
}
