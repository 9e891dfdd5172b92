"""The binary files of rpm and dnf as lines of text, by the node's own rpm. RpmFiles.java gives the same lines."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from posixpath import basename, dirname, join
from typing import Callable

from .names import text
from .rules import RULES, named

RPM_DROPPED = named("rpm-dropped")


def query_rpm_file(path: str, on_disk: str, matters: Callable[[str], bool]) -> bytes:
    """To open one is to write beside it, so all but the live database are copied. A last line of ? means damage."""
    with tempfile.TemporaryDirectory() as scratch:
        is_history = basename(on_disk) == "history.sqlite"
        if is_history or on_disk != path:
            for part in on_disk, on_disk + "-wal":
                if os.path.isfile(part) and not os.path.islink(part):
                    shutil.copyfile(part, join(scratch, basename(part)))
            on_disk = join(scratch, basename(on_disk))
        return (dnf_reasons(on_disk) if is_history else rpm_packages(dirname(on_disk), matters)).encode()


def dnf_reasons(path: str) -> str:
    import sqlite3  # Not every Python has it.

    try:
        with contextlib.closing(sqlite3.connect(path)) as history:
            return "".join("reason\t%s\t%s\n" % row for row in history.execute(" ".join(RULES["dnf-query"])))
    except sqlite3.Error:
        return "?\n"


def rpm_packages(folder: str, matters: Callable[[str], bool]) -> str:
    layout = "".join(RULES["rpm-query"])
    query = ["/usr/bin/rpm", "--dbpath", folder, "--nodigest", "--nosignature", "-qa", "--qf", layout]
    done = subprocess.run(query, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, timeout=120)
    lines = [
        line + "\n"
        for line in text(done.stdout).split("\n")[:-1]
        if (matters(line.rpartition("\t")[2]) if line.startswith("file\t") else not RPM_DROPPED.match(line))
    ]
    return "".join(lines) + ("?\n" if b"error:" in done.stderr else "")
