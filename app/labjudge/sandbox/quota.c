/* Counts the files that a command has made in its working folder, and lets it make no more once they are too many.
 *
 * Looking now and then would let a burst through, and a listing misses a file that was removed but is still open or
 * mapped. So each call that may make, remove or rename a file waits for the supervisor (calls.c),
 * which first reads from inotify what has happened so far. A file counts from its creation until the kernel frees it.
 * The call's arguments are never read: Landlock and the mounts decide where it works.
 *
 * Each thread may have one call under way, so the files never number more than the quota plus the threads. */
#include "supervisor.h"

#include <sys/inotify.h>

static int changes = -1;
static int64_t files, most_files;

int64_t most_files_held(void) {
    _Alignas(struct inotify_event) char events[4096];
    for (ssize_t size; (size = read_unheld(changes, events, sizeof events)) > 0;) {
        const struct inotify_event *event;
        for (char *at = events; at < events + size; at += sizeof *event + event->len) {
            event = (const struct inotify_event *)at;
            if (event->mask & IN_DELETE_SELF) files--;
            if (!(event->mask & IN_CREATE)) continue;
            /* A file that cannot be watched counts to the end of the run. */
            inotify_add_watch(changes, event->name, IN_DELETE_SELF);
            if (++files > most_files) most_files = files;
        }
    }
    return most_files;
}

void start_counting_files(void) {
    if (changes < 0) {
        changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
        /* inotify merges like events that follow each other, so those that part two creations are asked for too. */
        if (changes < 0 || inotify_add_watch(changes, ".", IN_CREATE | IN_DELETE | IN_MOVED_FROM) < 0) die("inotify");
    }
    char of_the_judge[4096];
    while (read_unheld(changes, of_the_judge, sizeof of_the_judge) > 0) continue;
    files = most_files = 0;
}
