"""The kernel's own notes on a family of processes: perf_event_open(2), which neither stops nor changes them."""

import contextlib
import ctypes
import errno
import mmap
import os
import re
import struct
import sys
from typing import List, Tuple


PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241, "riscv64": 241, "ppc64le": 319}
RECORD_LOST, RECORD_COMM, RECORD_EXIT, RECORD_FORK, RECORD_MMAP2 = 2, 3, 4, 7, 10
MISC_COMM_EXEC = 1 << 13
# Bits of perf_event_attr: disabled, inherit, exclude_kernel, exclude_hv, mmap, comm, enable_on_exec, task, watermark,
# mmap_data, sample_id_all, mmap2.
EVENT_FLAGS = sum(1 << bit for bit in (0, 1, 5, 6, 8, 9, 12, 13, 14, 17, 18, 23))
# Most records of a busy job are of memory that is no file's.
ANONYMOUS = re.compile(rb"(?s)(?:\x0a\0\0\0.{68}(?://anon\0|\[heap\]\0|\[stack\])\0.{8})*")
# When it happened, its type, its flags, and its fields.
Event = Tuple[int, int, int, bytes]


class Events:
    """Each fork, exec, mapping and exit of a process and its descendants, from its next exec on."""

    def __init__(self, pid: int) -> None:
        """Raises OSError where the kernel does not allow it."""
        if os.uname().machine not in PERF_EVENT_OPEN or sys.maxsize < 1 << 32:
            raise OSError("no perf_event_open is known for this processor")
        self.descriptors: List[int] = []
        self.held: List[Event] = []
        libc, call = ctypes.CDLL(None, use_errno=True), PERF_EVENT_OPEN[os.uname().machine]
        # A software event that counts nothing, whose records carry the time and wake us at once.
        attributes = struct.pack("IIQQQQQI12x", 1, 64, 9, 0, 4, 0, EVENT_FLAGS, 1)
        for cpu in range(os.sysconf("SC_NPROCESSORS_CONF")):
            descriptor = libc.syscall(call, attributes, pid, cpu, -1, ctypes.c_ulong(0))
            if descriptor >= 0:
                os.set_inheritable(descriptor, False)
                self.descriptors.append(descriptor)
            elif ctypes.get_errno() != errno.ENODEV:  # A processor that is offline.
                self.close()
                raise OSError(ctypes.get_errno(), "perf_event_open")
        self.rings = self.mapped(256 << 10)

    def mapped(self, size: int) -> List[mmap.mmap]:
        """The rings are locked memory, which all of a user's recorders share."""
        with contextlib.suppress(PermissionError):
            return [mmap.mmap(descriptor, mmap.PAGESIZE + size) for descriptor in self.descriptors]
        if size // 4 < max(mmap.PAGESIZE, 16 << 10):
            self.close()
            raise OSError("no locked memory is left")
        return self.mapped(size // 4)

    def close(self) -> None:
        for descriptor in self.descriptors:
            os.close(descriptor)

    def read(self) -> List[Event]:
        """In order. Each processor has its own ring, so the newest of a second pass wait for the next call."""
        events = self.held + self.drain()
        if not events:
            return []
        latest = max(events)[0]
        events = sorted(events + self.drain(), key=lambda event: event[0])
        self.held = [event for event in events if event[0] > latest]
        return events[: len(events) - len(self.held)]

    def drain(self) -> List[Event]:
        events: List[Event] = []
        for ring in self.rings:
            head, tail = struct.unpack_from("QQ", ring, 1024)
            if head == tail:
                continue
            size = len(ring) - mmap.PAGESIZE
            start = mmap.PAGESIZE + tail % size
            data = ring[start : start + head - tail]
            data += ring[mmap.PAGESIZE : mmap.PAGESIZE + head - tail - len(data)]
            ring[1032:1040] = struct.pack("Q", head)
            at = 0
            while True:
                skipped = ANONYMOUS.match(data, at)
                at = skipped.end() if skipped else at
                if at >= len(data):
                    break
                kind, flags, length = struct.unpack_from("IHH", data, at)
                events.append(
                    (struct.unpack_from("Q", data, at + length - 8)[0], kind, flags, data[at + 8 : at + length])
                )
                at += length
        return events
