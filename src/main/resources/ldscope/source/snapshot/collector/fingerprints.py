"""The hashes by which a snapshot tells its files apart, and verifies them. Fingerprint.java takes the same."""

import contextlib
import hashlib
import os
from collections import defaultdict
from posixpath import basename
from typing import BinaryIO, Dict, Set, Tuple

from .capture import Capture
from .rules import RULES


def digests(file: BinaryIO) -> Dict[str, str]:
    """Those that package managers record. A system in FIPS mode has no MD5."""
    taken = {}
    for name in "MD5", "SHA-1", "SHA-256":
        with contextlib.suppress(ValueError):
            taken[name] = hashlib.new(name.replace("-", "").lower())
    file.seek(0)
    for part in iter(lambda: file.read(1 << 20), b""):
        for digest in taken.values():
            digest.update(part)
    return {name: digest.hexdigest() for name, digest in taken.items()}


def lookalikes(capture: Capture) -> Set[str]:
    """Different files of one size, and of one name or soname."""
    alike: Dict[Tuple[int, str], Set[str]] = defaultdict(set)
    for real, elf in capture.elves.items():
        for name in {basename(real), elf.soname} - {""}:
            alike[elf.size, name].add(real)
    rivals = [group for group in alike.values() if len({capture.tree.inodes[real] for real in group}) > 1]
    return {real for group in rivals for real in group}


def add_fingerprints(capture: Capture) -> None:
    """Unless for verifying, only where two files could be taken for each other. A large file is sampled."""
    for real in capture.elves if RULES["digests"] else lookalikes(capture):
        size, end = capture.elves[real].size, 64 << 10
        samples = [(0, end), *((size // 33 * n, 4 << 10) for n in range(1, 33)), (size - end, end)]
        key, spans = ("sha256", [(0, size)]) if size <= 1 << 20 else ("samples", samples)
        with contextlib.suppress(OSError), capture.tree.open(real) as file:
            read = b"".join(os.pread(file.fileno(), length, at) for at, length in spans)
            capture.tree.entries[real][key] = hashlib.sha256(read).hexdigest()
            if RULES["digests"]:
                capture.tree.entries[real]["digests"] = digests(file)
