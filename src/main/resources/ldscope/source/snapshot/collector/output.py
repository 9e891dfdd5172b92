"""Writes the snapshot whole or not at all."""

import contextlib
import io
import json
import os
import shutil
import socket
import sys
import zipfile
from posixpath import dirname
from typing import Any, Dict, Optional, Tuple

from .capture import Capture


def require_replaceable(target: str) -> None:
    """A snapshot replaces only another, so that a slip cannot cost a program or an archive."""
    if os.path.isfile(target) and os.path.getsize(target) and not target.endswith(".ldsnap"):
        with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(target) as old:
            if "snapshot.json" in old.namelist():
                return
        sys.exit("ldscope collector: will not replace %a, which is no snapshot" % target)


def write_whole(target: str, content: bytes) -> None:
    if target == "-":
        sys.stdout.buffer.write(content)
        return
    require_replaceable(target)
    if os.path.exists(target) and not os.path.isfile(target):  # A pipe or a device is written to, never replaced.
        with open(target, "wb") as file:
            file.write(content)
        return
    target = os.path.realpath(target)
    draft = "%s.%s.%d.part" % (target, socket.gethostname(), os.getpid())
    os.makedirs(os.path.dirname(target) or ".", exist_ok=True)
    try:
        with open(draft, "xb") as file:
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            file.write(content)
        os.replace(draft, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)


def pack(capture: Capture, header: Dict[str, Any], run: Optional[Dict[str, Any]]) -> bytes:
    entries, data = {}, []
    first_copy: Dict[object, str] = {}
    first_name: Dict[Tuple[int, int], str] = {}
    for path, entry in sorted(capture.tree.entries.items()):
        if entry["type"] != "absent" or dirname(path) not in capture.tree.children:
            entries[path] = entry
        if path in capture.tree.inodes and first_name.setdefault(capture.tree.inodes[path], path) != path:
            entry["hardLink"] = first_name[capture.tree.inodes[path]]
        kept = entry.get("size"), tuple(capture.ranges.get(path, []))
        if kept[1] and first_copy.setdefault(kept, path) != path:
            entry["rangesOf"] = first_copy[kept]
        elif path in capture.ranges:
            entry["ranges"] = [number for start, part in capture.ranges[path] for number in (start, len(part))]
            data += [part for _, part in capture.ranges[path]]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("snapshot.json", json.dumps(header, indent=1))
        archive.writestr("tree.json", json.dumps(entries, separators=(",", ":")))
        archive.writestr("ranges.bin", b"".join(data))
        if run:
            archive.writestr("run.json", json.dumps(run, separators=(",", ":")))
    return packed.getvalue()
