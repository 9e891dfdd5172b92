"""Follows the processes of a job from outside, by the kernel's events and by /proc."""

import contextlib
import json
import mmap
import os
import re
import struct
from collections import defaultdict
from typing import Any, Dict, List, Optional, Set, Tuple

from .environ import parse_environ, relevant_of_process
from .events import MISC_COMM_EXEC, RECORD_COMM, RECORD_EXIT, RECORD_FORK, RECORD_LOST, RECORD_MMAP2, Events
from .image import Image
from .names import from_os, text

DELETED = " (deleted)"
NO_LIBRARY = re.compile(r"/(/|dev/|memfd:|SYSV)")


def of_process(pid: object, name: str) -> bytes:
    with open("/proc/%s/%s" % (pid, name), "rb", buffering=0) as file:
        return file.read()


def stat_field(pid: int, number: int) -> int:
    """By its number in proc(5). The name before it may hold anything."""
    return int(of_process(pid, "stat").rpartition(b")")[2].split()[number - 3])


def undeleted(path: str) -> str:
    return path[: -len(DELETED)] if path.endswith(DELETED) else path


class Watch:
    """What each process of a job ran and mapped. It touches none of them."""

    def __init__(self, pid: int, env: Dict[bytes, bytes]) -> None:
        self.first, self.count, self.lost, self.changed = pid, 0, False, True
        self.root = os.stat("/")
        # Until its exec, the first process is a copy of ours.
        self.unborn = Image(pid, from_os(os.getcwd()), relevant_of_process(env), 0)
        self.live = {pid: self.unborn}
        self.unsighted: Set[Image] = set()
        self.ended: Dict[str, List[Tuple[int, int]]] = defaultdict(list)
        try:
            self.events: Optional[Events] = Events(pid)
        except OSError:
            self.events = None

    def begin(self, pid: int, parent: Optional[Image]) -> Image:
        self.end(pid)
        self.count += 1
        before = parent or self.unborn
        image = self.live[pid] = Image(pid, before.cwd, before.env, self.count)
        image.sighted, image.elsewhere = parent is self.unborn, before.elsewhere
        return image

    def end(self, pid: int) -> None:
        image = self.live.pop(pid, None)
        if image and len(image.objects) > image.inherited:
            self.ended[json.dumps(image.sighting())].append((image.order, pid))

    def take_events(self) -> None:
        """A process may live for a millisecond, so /proc is read as soon as it has started."""
        for _, kind, flags, fields in self.events.read() if self.events else []:
            pid, other = struct.unpack_from("II", fields)
            self.changed = True
            if kind == RECORD_MMAP2 and pid in self.live:
                self.take_mapping(self.live[pid], fields)
            elif kind == RECORD_COMM and flags & MISC_COMM_EXEC:
                image = self.begin(pid, self.live.get(pid))
                image.whole = True
                self.unsighted.add(image)
            elif kind == RECORD_FORK and pid != other and other in self.live:
                self.count += 1
                self.live[pid] = self.live[other].fork(pid, self.count)
            elif kind == RECORD_EXIT and pid == struct.unpack_from("I", fields, 8)[0]:
                self.end(pid)
            elif kind == RECORD_LOST:
                self.lost = True
                for image in self.live.values():
                    image.whole = False
        self.unsighted = {one for one in self.unsighted if self.live.get(one.pid) is one and not self.sight(one)}

    def take_mapping(self, image: Image, fields: bytes) -> None:
        start, length, offset, inode, protection, flags = struct.unpack_from("8xQQQ8xQ8xII", fields)
        path = undeleted(text(fields[64 : fields.index(0, 64)]))
        if path.startswith("/") and not NO_LIBRARY.match(path) and not flags & mmap.MAP_SHARED:
            image.map(path, start, length, offset, protection)
            if len(image.objects) == 2 and image.objects[1].path == path and not image.sighted:
                # In a container, the loader is not the file that its path names here.
                here = os.stat(path).st_ino if os.path.exists(path.encode()) and path.isprintable() else -1
                image.elsewhere = bool((here ^ inode) & 0xFFFFFFFF)

    def sight(self, image: Image) -> bool:
        """False if it has not started yet, has ended, or is not ours to look at."""
        folder = "/proc/%d/" % image.pid
        with contextlib.suppress(OSError):
            program = os.readlink(folder + "exe")
            # The start of its code is set last, after its variables.
            if stat_field(image.pid, 26) <= 1:
                return False
            environ, cwd, root = of_process(image.pid, "environ"), os.readlink(folder + "cwd"), os.stat(folder + "root")
            name = of_process(image.pid, "cmdline").split(b"\0")[0]
            image.elsewhere = not os.path.samestat(root, self.root)
            if program == os.readlink(folder + "exe") and (
                image.elsewhere or undeleted(from_os(program)) == image.program
            ):
                image.name, image.cwd, image.env = text(name), from_os(cwd), relevant_of_process(parse_environ(environ))
                image.sighted = True
                return True
        return False

    def poll(self) -> None:
        """For those that the kernel does not tell of: all, where events are barred; else those below a setuid one."""
        family = [self.first] + [pid for pid in self.live if pid != self.first]
        met = set(family)
        for pid in family:
            with contextlib.suppress(OSError):
                tasks = [str(pid)] if self.events else os.listdir("/proc/%d/task" % pid)
                children = {
                    int(child) for task in tasks for child in of_process(pid, "task/%s/children" % task).split()
                }
                family += children - met
                met |= children
        self.take_events()
        for pid in family:
            image = self.live.get(pid)
            if image and self.events and (image.whole or image is self.unborn):
                continue
            try:
                self.read_maps(pid, image)
            except (FileNotFoundError, ProcessLookupError):
                self.end(pid)
            except OSError:
                pass

    def read_maps(self, pid: int, image: Optional[Image]) -> None:
        program = os.readlink("/proc/%d/exe" % pid)
        lines = [line.split(None, 5) for line in text(of_process(pid, "maps")).splitlines()]
        # PF_FORKNOEXEC: it still has its parent's program, and would pass for one more of that.
        if stat_field(pid, 9) & 0x40 or program != os.readlink("/proc/%d/exe" % pid):
            return
        if not image or image.program != undeleted(from_os(program)):
            image = self.begin(pid, image)
            image.program, self.changed = undeleted(from_os(program)), True
            self.sight(image)
        elif not image.sighted:
            self.sight(image)
        # Highest first: the kernel hands out addresses downwards.
        for path in [line[5] for line in reversed(lines) if line[5:] and ("x" in line[1] or ".so" in line[5])]:
            if path.startswith("/") and not NO_LIBRARY.match(path) and undeleted(path) not in image.latest:
                image.map(undeleted(path), 0, 0, 0, mmap.PROT_EXEC)
                self.changed = True

    def sightings(self) -> List[Dict[str, Any]]:
        """In the order in which they began. Processes that did the same are one."""
        alike = defaultdict(list, {key: list(pids) for key, pids in self.ended.items()})
        for image in self.live.values():
            if len(image.objects) > image.inherited:
                alike[json.dumps(image.sighting())].append((image.order, image.pid))
        ordered = sorted((sorted(pids), key) for key, pids in alike.items())
        return [
            dict(json.loads(key), pid=str(pids[0][1]), alike=[str(pid) for _, pid in pids[1:]]) for pids, key in ordered
        ]
