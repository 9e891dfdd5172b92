"""What one program mapped, in one process."""

import contextlib
import copy
import mmap
import struct
from posixpath import basename
from typing import Any, Dict, List


PT_GNU_RELRO = 0x6474E552


def has_relro(path: str) -> bool:
    """Whether the loader write-protects a page of the file once it has relocated it."""
    with contextlib.suppress(OSError, IndexError, struct.error), open(path, "rb") as file:
        head = file.read(4096)
        wide = head[4] == 2
        table, step, count = struct.unpack_from("=Q14xHH" if wide else "=I10xHH", head, 32 if wide else 28)
        for at in range(table, table + count * step, step or 1):
            kind, start, size = struct.unpack_from("=I12xQ16xQ" if wide else "=I4xI8xI", head, at)
            if kind == PT_GNU_RELRO:
                return bool(start // mmap.PAGESIZE != (start + size) // mmap.PAGESIZE)
    return False


class Mapping:
    """One file, from the first mapping of its start."""

    def __init__(self, path: str) -> None:
        self.path, self.data = path, 0  # where its writable part begins
        self.is_object = self.relocated = False


class Image:
    """One program in one process. Until /proc has shown it, it is taken to have its parent's folder and variables."""

    def __init__(self, pid: int, cwd: str, env: Dict[str, str], order: int) -> None:
        self.pid, self.cwd, self.env, self.order = pid, cwd, env, order
        self.program = self.name = ""
        self.sighted = self.elsewhere = self.whole = False
        self.objects: List[Mapping] = []
        self.latest: Dict[str, Mapping] = {}
        self.inherited = 0  # how many of the objects a fork gave it

    def fork(self, pid: int, order: int) -> "Image":
        child = copy.copy(self)
        child.pid, child.order, child.inherited = pid, order, len(self.objects)
        child.objects, child.latest = list(self.objects), {}
        return child

    def map(self, path: str, start: int, length: int, offset: int, protection: int) -> None:
        mapping, writable = self.latest.get(path), protection & mmap.PROT_WRITE
        if mapping and not writable and start <= mapping.data < start + length and (offset or start == mapping.data):
            mapping.relocated = True
            return
        if not mapping or (offset == 0 and protection and not writable and mapping.data):
            mapping = self.latest[path] = Mapping(path)
        if writable:
            mapping.data = mapping.data or start
        if not mapping.is_object and (protection & mmap.PROT_EXEC or writable and ".so" in basename(path)):
            mapping.is_object = True
            self.objects.append(mapping)
            self.program = self.program or path

    def sighting(self) -> Dict[str, Any]:
        mapped = [
            {
                "path": one.path,
                "relocated": one.relocated,
                "undone": self.whole and not one.relocated and has_relro(one.path),
            }
            for one in ([] if self.elsewhere else self.objects)
        ]
        return {
            "name": self.name,
            "program": self.program,
            "cwd": self.cwd,
            "env": self.env,
            "mapped": mapped,
            "whole": self.whole,
            "guessed": not self.sighted,
            "elsewhere": self.elsewhere,
        }
