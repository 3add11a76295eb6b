/* Gives a command its input only when it reads, so that what it printed before each read is known exactly.
 *
 * Its standard input is a pipe, filled from the judge's memory file. Each read is seen first (calls.c). When one finds
 * both the pipe and the file used up, the supervisor passes on all the output, and tells the judge that the command waits.
 * The judge may add to the file, and answers with an Order. Until then the command is measured, but its wall time stands
 * still. Nothing here depends on how soon anything happens.
 *
 * The judge is also told of output after which a command computes for long, so that it can stop one that has lost already. */
#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONG_SILENCE_US = 300 * 1000 }; /* of processor time */

static struct Dialogue {
    int source, ends[2];
    struct stat pipe;
    off_t given;
    int input_ends; /* with what the file holds now */
    int waits;      /* a read has found nothing */
    int asked;      /* the judge owes an Order */
    int refused;    /* the judge had nothing to add, and will have nothing until the command prints more */
    int waited_when_asked;
    int64_t printed_when_asked;
    int64_t silent_since_us; /* processor time at the first look after it last asked; 0 before that look */
} now;

int start_dialogue(int source) {
    now = (struct Dialogue){.source = source};
    if (pipe2(now.ends, O_CLOEXEC) || fcntl(now.ends[1], F_SETFL, O_NONBLOCK) || fstat(now.ends[0], &now.pipe)) die("pipe");
    return now.ends[0];
}

/* Whether a read now has something to return, or the end. */
static int give_more(void) {
    static char chunk[64 * 1024];
    if (now.ends[1] < 0) return 1;
    ssize_t size = pread(now.source, chunk, sizeof chunk, now.given);
    if (size < 0) die("reading the input");
    if (size > 0) {
        ssize_t written = write(now.ends[1], chunk, size);
        if (written < 0 && errno != EAGAIN) die("giving the input");
        if (written > 0) now.given += written;
    } else if (now.input_ends) {
        close(now.ends[1]);
        now.ends[1] = -1;
    }
    return size > 0 || now.input_ends;
}

/* By the file and not by its number: a program may open /dev/stdin, or put another file in its place. */
static int is_the_input(pid_t thread, int descriptor) {
    char path[64];
    struct stat found;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", thread, descriptor);
    return !stat(path, &found) && found.st_dev == now.pipe.st_dev && found.st_ino == now.pipe.st_ino;
}

void see_read(pid_t thread, int descriptor) {
    int unread;
    if (ioctl(now.ends[0], FIONREAD, &unread)) die("measuring the input");
    if (!unread && is_the_input(thread, descriptor)) now.waits = now.asked || !give_more();
}

int waits_for_input(void) { return now.waits; }

int waits_for_the_judge(void) { return now.asked; }

int waits_in_vain(void) { return now.refused && !now.asked; }

void ask_the_judge(int64_t printed) {
    if (now.asked || (now.refused && printed == now.printed_when_asked)) return;
    if (send(JUDGE, &printed, sizeof printed, MSG_NOSIGNAL) < 0) return; /* it has hung up, which watch sees next */
    now.asked = 1;
    now.waited_when_asked = now.waits;
    now.printed_when_asked = printed;
    now.silent_since_us = 0;
}

void mention_late_output(int64_t printed, int64_t cpu_us) {
    if (!now.silent_since_us) now.silent_since_us = cpu_us;
    if (printed > now.printed_when_asked && cpu_us - now.silent_since_us > LONG_SILENCE_US) ask_the_judge(printed);
}

enum Order take_order(void) {
    int64_t order;
    if (!now.asked || recv(JUDGE, &order, sizeof order, 0) != sizeof order) return HUNG_UP;
    now.asked = 0;
    now.input_ends = order == END_INPUT;
    now.waits = now.waits && order != STOP && !give_more();
    now.refused = now.waits && now.waited_when_asked;
    return order;
}

void end_dialogue(void) {
    /* Left unread, an order would pass for the next request. */
    if (now.asked && take_order() == HUNG_UP) _exit(0);
    close(now.ends[0]);
    if (now.ends[1] >= 0) close(now.ends[1]);
    now = (struct Dialogue){0};
}
