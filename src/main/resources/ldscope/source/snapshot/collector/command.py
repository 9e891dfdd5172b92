"""Starts a job as its caller would have, and stands in for it until it ends."""

import contextlib
import errno
import os
import signal
import socket
import time
from typing import Any, Dict, Iterable, List, Set

from .names import text

# A stop is left to take effect, so that the caller's shell sees it. The C library keeps 32 and 33 for itself.
PASSED_ON = set(range(1, signal.NSIG)) - {
    signal.SIGKILL,
    signal.SIGSTOP,
    signal.SIGTSTP,
    signal.SIGTTIN,
    signal.SIGTTOU,
    32,
    33,
}
# Python ignores these for itself.
PYTHON_IGNORES = signal.SIGPIPE, signal.SIGXFSZ
# How long a scheduler may take to signal every process of a job in turn.
SIGNAL_GRACE = 0.1


def open_descriptors() -> Set[int]:
    return {int(name) for name in os.listdir("/proc/self/fd")}


def close_all(descriptors: Set[int]) -> None:
    for descriptor in descriptors:
        with contextlib.suppress(OSError):
            os.close(descriptor)


class Witness:
    """An idle process beside the job. A signal that reaches it too was sent to all, so the job has had it."""

    def __init__(self) -> None:
        self.line, other = socket.socketpair()
        self.pid = os.fork()
        if not self.pid:
            try:
                close_all(open_descriptors() - {other.fileno()})
                while other.recv(1):
                    had = iter(lambda: signal.sigtimedwait(PASSED_ON, 0), None)
                    other.send(bytes([0, *(info.si_signo for info in had if info)]))
            finally:
                os._exit(0)
        other.close()

    def signals(self) -> List[int]:
        """Those since the last call."""
        with contextlib.suppress(OSError):
            self.line.settimeout(5)
            self.line.send(b"?", socket.MSG_NOSIGNAL)
            return list(self.line.recv(1 << 16))
        return []

    def close(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)


class Command:
    """A job, held just before its exec. From here on no signal ends this process, so that the record is saved."""

    def __init__(self, program: str, words: List[str], env: Dict[bytes, bytes], options: Any) -> None:
        self.inherited = open_descriptors() - {1, 2} - set(options.own_descriptors)
        self.inherited = {one for one in self.inherited if os.path.lexists("/proc/self/fd/%d" % one)}
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, PASSED_ON)
        on_child = signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        self.line, other = socket.socketpair()
        self.pid = os.fork()
        if not self.pid:
            try:
                self.line.close()
                if other.recv(1):
                    signal.signal(signal.SIGCHLD, on_child)
                    self.redirect(options)
                    self.execute(program, words, env, mask, options.ignored_signals)
            except OSError as error:
                other.send(str(error.strerror).encode())
            finally:
                os._exit(127)
        other.close()
        self.witness = Witness()
        self.last_name = ""  # of the program that the first process had when it ended

    @staticmethod
    def redirect(options: Any) -> None:
        if options.pipe:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        if options.pipe or options.output_aside:
            os.dup2(2, 1)

    @staticmethod
    def execute(
        program: str, words: List[str], env: Dict[bytes, bytes], mask: Iterable[int], ignored: List[int]
    ) -> None:
        for number in PYTHON_IGNORES:
            signal.signal(number, signal.SIG_IGN if number in ignored else signal.SIG_DFL)
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        try:
            os.execve(program, words, env)
        except OSError as error:
            with open(program, "rb") as file:
                # A shell takes a text without #! for one of its scripts.
                if error.errno != errno.ENOEXEC or b"\0" in file.readline(80):
                    raise
            os.execve("/bin/sh", ["/bin/sh", program, *words[1:]], env)

    def start(self) -> str:
        """Returns why it could not be started, or nothing."""
        # Whoever waits for the job to close a pipe or drop a lock must not wait for us.
        close_all(self.inherited - {0})
        if 0 in self.inherited:
            with open(os.devnull) as nothing:
                os.dup2(nothing.fileno(), 0)
        with contextlib.suppress(ConnectionError), self.line:
            self.line.send(b"!", socket.MSG_NOSIGNAL)
            return text(self.line.recv(256))
        return ""

    def wait(self) -> int:
        """Passes on each signal that came to us alone. Returns the status as a shell gives it."""
        while True:
            if os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                with contextlib.suppress(OSError), open("/proc/%d/comm" % self.pid, "rb") as name:
                    self.last_name = os.fsdecode(name.read().rstrip(b"\n"))
                status = os.waitpid(self.pid, 0)[1]
                self.witness.close()
                return os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status)
            first = signal.sigwaitinfo(PASSED_ON)
            if self.is_for_job(first):
                time.sleep(SIGNAL_GRACE)
                shared = self.witness.signals()
                for info in [first, *iter(lambda: signal.sigtimedwait(PASSED_ON, 0), None)]:
                    if info and self.is_for_job(info):
                        self.pass_on(info, shared)

    @staticmethod
    def is_for_job(info: Any) -> bool:
        """Not what the kernel tells us of our own children, limits and pipes."""
        own = info.si_code > 0 and info.si_signo in (signal.SIGCHLD, signal.SIGXCPU)
        return not own and info.si_pid != os.getpid()

    def pass_on(self, info: Any, shared: List[int]) -> None:
        if info.si_signo not in shared:
            # If it came late to the witness, it came to us after the first question.
            shared += self.witness.signals()
        with contextlib.suppress(OSError):
            if info.si_signo not in shared:
                os.kill(os.getppid() if info.si_pid == self.pid else self.pid, info.si_signo)
            elif os.getpgrp() == os.getpid() and os.getpgid(self.pid) == self.pid:
                # It has made a group of its own, which without us would have been the one that was signalled.
                os.killpg(self.pid, info.si_signo)
        # Real-time signals are counted. Others may merge, as timeout(1)'s to its child and its group do.
        if info.si_signo in shared and info.si_signo >= signal.SIGRTMIN:
            shared.remove(info.si_signo)
