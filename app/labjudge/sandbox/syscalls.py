"""Which system calls each policy permits.

Calls are named, never numbered, so the list serves x86-64 and aarch64 alike; a name that one of them lacks is left
out there. Any call not listed answers ENOSYS, which makes a C library fall back to an older call that is listed.
"""

import errno
from collections.abc import Iterator
from typing import Literal, NamedTuple

from labjudge.sandbox.policy import Policy

# The supervisor replaces this number with the command's pid.
OWN_PID = 0x7FFFFFF3
_INT = 0xFFFFFFFF


class Masked(NamedTuple):
    """Holds if `argument & mask == value`."""

    argument: int
    mask: int
    value: int


class AtLeast(NamedTuple):
    argument: int
    value: int


class Rule(NamedTuple):
    call: str
    action: Literal["allow", "kill"] | int
    """A number is the errno to answer, without making the call."""
    conditions: tuple[Masked | AtLeast, ...] = ()


_HARMLESS = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir umask fadvise64 fsync fdatasync sendfile
    brk munmap mprotect madvise mincore msync membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam
    sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack restart_syscall
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times pause alarm getitimer setitimer
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    timerfd_create timerfd_settime timerfd_gettime recvfrom getsockname getpeername getsockopt shutdown
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit getrusage uname sysinfo getrandom
    execve exit exit_group wait4 waitid
"""
# Landlock and the mounts decide where these work.
_WRITING = "unlink unlinkat rename renameat ftruncate"
# Refused in words that a runtime expects, so that `system("pause")` fails quietly and the program goes on.
_REFUSED = "socket setsid setpgid ptrace unshare setns memfd_create symlink symlinkat link linkat truncate"
_CHMOD = "chmod fchmod fchmodat"

_O_ACCMODE, _O_WRONLY, _O_RDWR, _O_TRUNC, _O_TMPFILE = 0o3, 0o1, 0o2, 0o1000, 0o20000000
_CLONE_VFORK, _CLONE_PARENT, _CLONE_THREAD, _CLONE_NAMESPACES = 0x4000, 0x8000, 0x10000, 0x7E020000
_PROT_WRITE, _MAP_SHARED, _MAP_ANONYMOUS, _MAP_HUGETLB = 0x2, 0x1, 0x20, 0x40000
_MAP_FIXED, _MAP_NORESERVE = 0x10, 0x4000
_AF_UNIX, _SOCKET_TYPE, _SOCK_STREAM = 1, 0xF, 1
_FCNTL = {"DUPFD": 0, "GETFD": 1, "SETFD": 2, "GETFL": 3, "SETFL": 4, "GETLK": 5, "DUPFD_CLOEXEC": 1030}
_FCNTL_LOCKS = {"SETLK": 6, "SETLKW": 7}
_IOCTL = {"TCGETS": 0x5401, "TCGETS2": 0x802C542A, "TIOCGWINSZ": 0x5413, "FIONREAD": 0x541B, "FIONBIO": 0x5421}
_IOCTL |= {"FIONCLEX": 0x5450, "FIOCLEX": 0x5451}
_PRCTL = {"SET_NAME": 15, "GET_NAME": 16}
# Not CORE, whose value keeps a crash reporter from being handed the program's memory.
_OWN_LIMITS = {"CPU": 0, "DATA": 2, "STACK": 3, "NOFILE": 7, "AS": 9}
_CORE_LIMIT = 4
_RENAME_WHITEOUT = 4
_FOUR_GIB = 1 << 32


def rules(policy: Policy) -> Iterator[Rule]:
    yield from _each(_HARMLESS, "allow")
    yield from _each(_REFUSED, errno.EPERM)
    yield from _pretending()
    yield from _opening(policy)
    yield from _mapping(policy)
    for call, argument, values in (
        ("fcntl", 1, _FCNTL.values()),
        ("ioctl", 1, _IOCTL.values()),
        ("prctl", 0, _PRCTL.values()),
        ("setrlimit", 0, _OWN_LIMITS.values()),
        ("getpgid", 0, [0, OWN_PID]),
        ("getsid", 0, [0, OWN_PID]),
        ("getpriority", 1, [0, OWN_PID]),
        ("kill", 0, [OWN_PID]),
        ("tgkill", 0, [OWN_PID]),
        ("rt_sigqueueinfo", 0, [OWN_PID]),
    ):
        yield from (Rule(call, "allow", (Masked(argument, _INT, value),)) for value in values)
    # With no address, so only within a pair of its own. That is how a thread wakes Python's asyncio.
    yield Rule("sendto", "allow", (Masked(4, 2**64 - 1, 0),))
    itself, only_asking = Masked(0, _INT, 0), Masked(2, 2**64 - 1, 0)
    for harmless in (only_asking, *(Masked(1, _INT, limit) for limit in _OWN_LIMITS.values())):
        yield Rule("prlimit64", "allow", (itself, harmless))
    yield from _writing(policy)
    if policy.checked:
        # A sanitizer turns core dumps off, and gives up if it is refused. They are off already.
        yield Rule("setrlimit", 0, (Masked(0, _INT, _CORE_LIMIT),))
        yield Rule("prlimit64", 0, (itself, Masked(1, _INT, _CORE_LIMIT), AtLeast(2, 1)))
    if policy.builds:
        yield from _each("fork vfork socketpair mkdir mkdirat rmdir", "allow")
        # make sets its ids to what they already are before each command, and gives up if it is refused.
        yield from _each("setresuid setresgid", 0)
        yield Rule("clone", "allow", (Masked(0, _CLONE_NAMESPACES | _CLONE_PARENT, 0),))
    else:
        yield from _each("fork vfork mkdir mkdirat rmdir", errno.EPERM)
        # Java 17 makes such a pair before `java.nio` opens any file. Like a pipe, it leads only to the program itself.
        yield Rule("socketpair", "allow", (Masked(0, _INT, _AF_UNIX), Masked(1, _SOCKET_TYPE, _SOCK_STREAM)))
        # A thread that waits as after vfork would look awake to the supervisor for as long as it slept.
        yield Rule("clone", "allow", (Masked(0, _CLONE_NAMESPACES | _CLONE_VFORK | _CLONE_THREAD, _CLONE_THREAD),))
        yield Rule("clone", errno.EPERM, (Masked(0, _CLONE_NAMESPACES | _CLONE_THREAD, 0),))


def _each(calls: str, action: Literal["allow"] | int) -> Iterator[Rule]:
    return (Rule(call, action) for call in calls.split())


def _pretending() -> Iterator[Rule]:
    """Answered with success, and not made: another sandbox would feel a real lock or a real change of scheduling."""
    yield from _each("sched_setscheduler sched_setparam flock", 0)  # Free Pascal calls the first for each new thread
    yield from (Rule("fcntl", 0, (Masked(1, _INT, command),)) for command in _FCNTL_LOCKS.values())
    yield Rule("sched_setaffinity", 0, (Masked(0, _INT, 0),))
    yield Rule("setpriority", 0, (Masked(1, _INT, 0),))


def _writing(policy: Policy) -> Iterator[Rule]:
    if policy.builds or policy.feedback or policy.quota:
        yield from _each(_WRITING, "allow")
        # A whiteout is a new file that no quota would count.
        yield Rule("renameat2", "allow", (Masked(4, _RENAME_WHITEOUT, 0),))
    else:
        yield from _each(f"{_WRITING} renameat2", errno.EACCES)
    # Landlock would let chmod and utime through anywhere. A linker, or a function that copies a file, is told that they
    # worked: what it made is only read, or run elsewhere.
    yield from _each(_CHMOD, 0 if policy.builds or policy.quota else errno.EPERM)
    if policy.quota:
        yield Rule("utimensat", 0)
        yield from _each("listxattr llistxattr flistxattr", errno.EOPNOTSUPP)


def _opening(policy: Policy) -> Iterator[Rule]:
    """Before its third version, Landlock lets a file be emptied by opening it for reading with O_TRUNC."""
    uncounted = _O_TMPFILE if policy.quota else 0
    yield Rule("creat", "allow")
    for call, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((_O_TRUNC, 0), (_O_ACCMODE, _O_WRONLY), (_O_ACCMODE, _O_RDWR)):
            yield Rule(call, "allow", (Masked(flags, mask | uncounted, value),))


def _mapping(policy: Policy) -> Iterator[Rule]:
    """Shared and huge anonymous pages would escape the measure of memory, so they are not listed.

    One request for 4 GiB is above every memory limit. Refusing it would look like a crash, so it ends the program with
    SIGSYS, which no other rule does.
    """
    small, read_only = Masked(1, _INT << 32, 0), Masked(2, _PROT_WRITE, 0)
    of_a_file = Masked(3, _MAP_ANONYMOUS, 0)
    private = Masked(3, _MAP_ANONYMOUS | _MAP_SHARED | _MAP_HUGETLB, _MAP_ANONYMOUS)
    for size in (small, read_only):
        yield from (Rule("mmap", "allow", (size, kind)) for kind in (of_a_file, private))
    huge = (AtLeast(1, _FOUR_GIB), Masked(2, _PROT_WRITE, _PROT_WRITE))
    if policy.checked:
        shadow = _MAP_FIXED | _MAP_NORESERVE
        yield Rule("mmap", "allow", (Masked(3, private.mask | shadow, private.value | shadow),))
        yield Rule("mmap", "kill", (*huge, Masked(3, _MAP_FIXED, 0)))
    else:
        yield Rule("mmap", "kill", huge)
    yield Rule("mremap", "allow", (Masked(2, _INT << 32, 0),))
    yield Rule("mremap", "kill", (AtLeast(2, _FOUR_GIB),))
