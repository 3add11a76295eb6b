"""The filter for either architecture, run by a small model of the kernel's BPF machine."""

import ctypes
import errno
import os
import socket
import struct

import pytest

from labjudge.sandbox.policy import CHECKER, COMPILER, PROGRAM, Policy, Quota
from labjudge.sandbox.seccomp import compile_filter
from labjudge.sandbox.syscalls import OWN_PID, rules

POLICIES = [PROGRAM, COMPILER, CHECKER, Policy(quota=Quota(), checked=True)]
LIBRARY = ctypes.CDLL("libseccomp.so.2")
LIBRARY.seccomp_arch_resolve_name.restype = ctypes.c_uint32
ALLOW, KILL, ERRNO = 0x7FFF0000, 0x80000000, 0x50000
NO_SUCH_CALL = ERRNO | errno.ENOSYS


def decide(program, architecture, call, *arguments):
    token = LIBRARY.seccomp_arch_resolve_name(architecture.encode())
    number = LIBRARY.seccomp_syscall_resolve_name_arch(ctypes.c_uint32(token), call.encode())
    assert number >= 0, f"{architecture} has no {call}"
    data = struct.pack("<iIQ6Q", number, token, 0, *arguments, *[0] * (6 - len(arguments)))
    instructions, at, value = list(struct.iter_unpack("<HBBI", program)), 0, 0
    while True:
        code, if_true, if_false, constant = instructions[at]
        at += 1
        if code == 0x06:
            return constant
        if code == 0x20:
            (value,) = struct.unpack_from("<I", data, constant)
        elif code == 0x54:
            value &= constant
        elif code == 0x05:
            at += constant
        else:
            holds = {0x15: value == constant, 0x25: value > constant, 0x35: value >= constant}[code]
            at += if_true if holds else if_false


@pytest.mark.parametrize("architecture", ["x86_64", "aarch64"])
def test_a_program_gets_the_same_answers_on_both_architectures(architecture):
    program = compile_filter(rules(PROGRAM), architecture)
    expected = {
        ("write",): ALLOW,
        ("openat", 0, 0, os.O_RDONLY): ALLOW,
        ("openat", 0, 0, os.O_RDONLY | os.O_TRUNC): NO_SUCH_CALL,
        ("openat", 0, 0, os.O_WRONLY | os.O_TRUNC): ALLOW,
        ("socket",): ERRNO | errno.EPERM,
        ("socketpair", socket.AF_UNIX, socket.SOCK_STREAM | socket.SOCK_CLOEXEC): ALLOW,
        ("socketpair", socket.AF_UNIX, socket.SOCK_DGRAM): NO_SUCH_CALL,
        ("socketpair", socket.AF_TIPC, socket.SOCK_STREAM): NO_SUCH_CALL,
        **{(call,): NO_SUCH_CALL for call in ("bind", "connect", "sendmsg", "setsockopt")},
        ("sendto", 3, 4096, 1, 0, 0): ALLOW,
        ("sendto", 3, 4096, 1, 0, 4096): NO_SUCH_CALL,
        **{(call,): ERRNO for call in ("sched_setscheduler", "sched_setparam", "flock")},
        ("clone", 17): ERRNO | errno.EPERM,
        ("clone", 0x3D0F00): ALLOW,
        ("clone", 0x3D0F00 | 0x10000000): NO_SUCH_CALL,
        ("clone3",): NO_SUCH_CALL,
        ("io_uring_setup",): NO_SUCH_CALL,
        ("tgkill", OWN_PID): ALLOW,
        ("tgkill", 1): NO_SUCH_CALL,
        ("kill", 2**64 - 1): NO_SUCH_CALL,
        ("prlimit64", 1): NO_SUCH_CALL,
        ("prlimit64", 0, 3, 4096): ALLOW,
        ("prlimit64", 0, 4, 0): ALLOW,
        ("prlimit64", 0, 4, 4096): NO_SUCH_CALL,
        ("clone", 0x3D0F00 | 0x4000): NO_SUCH_CALL,
        ("mmap", 0, 2**32 - 1, 3, 0x22): ALLOW,
        ("mmap", 0, 2**32, 3, 0x22): KILL,
        ("mmap", 0, 2**40, 0, 0x22): ALLOW,
        ("mmap", 0, 4096, 3, 0x21): NO_SUCH_CALL,
    }
    assert {call: decide(program, architecture, *call) for call in expected} == expected


@pytest.mark.parametrize("architecture", ["x86_64", "aarch64"])
def test_a_quota_and_a_checked_build_change_only_what_they_need(architecture):
    plain, more = (compile_filter(rules(policy), architecture) for policy in (PROGRAM, POLICIES[-1]))
    expected = {
        ("mmap", 0, 2**44, 3, 0x4032): (KILL, ALLOW),
        ("mmap", 0, 2**44, 3, 0x4031): (KILL, NO_SUCH_CALL),
        ("mmap", 0, 2**32, 3, 0x4022): (KILL, KILL),
        ("mmap", 0, 4096, 3, 0x4031): (NO_SUCH_CALL, NO_SUCH_CALL),
        ("mmap", 0, 4096, 3, 0x22): (ALLOW, ALLOW),
        ("prlimit64", 0, 4, 4096): (NO_SUCH_CALL, ERRNO),
        ("prlimit64", 0, 4, 0): (ALLOW, ALLOW),
        ("prlimit64", 0, 1, 4096): (NO_SUCH_CALL, NO_SUCH_CALL),
        ("openat", 0, 0, os.O_TMPFILE | os.O_RDWR): (ALLOW, NO_SUCH_CALL),
        ("renameat2", 0, 0, 0, 0, 1): (ERRNO | errno.EACCES, ALLOW),
        ("renameat2", 0, 0, 0, 0, 4): (ERRNO | errno.EACCES, NO_SUCH_CALL),
    }
    assert {call: tuple(decide(each, architecture, *call) for each in (plain, more)) for call in expected} == expected


def test_a_call_made_as_another_architecture_does_nothing():
    assert decide(compile_filter(rules(PROGRAM), "x86_64"), "x86", "write") == NO_SUCH_CALL


@pytest.mark.parametrize("policy", POLICIES)
def test_every_rule_names_a_real_call(policy):
    assert [rule.call for rule in rules(policy) if LIBRARY.seccomp_syscall_resolve_name(rule.call.encode()) == -1] == []
