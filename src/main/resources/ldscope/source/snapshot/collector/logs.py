"""Keeps the lines of glibc's log that tell of loading. LogReader.java keeps the same ones."""

import contextlib
import os
import re
import stat
import sys
from collections import defaultdict
from posixpath import join
from typing import Any, Dict, List, Set, Tuple


LOG_LINE = re.compile(
    r" *(\d+):\s+((?:file=|find library=|search (?:path|cache)=|trying file=|relocation processing: "
    r"|calling init: |opening file=|transferring control: |Initial object scopes).*"
    r"|add .* to global scope|.* lookup error: .*\))\n"
)
# Where a line names a file that is loaded; and where it names a file or the program, by what is then in argv[0].
LOADED_NAME = re.compile(r"(?:trying file=|calling init: )(.*)|file=(.*?) \[\d+\];  generating")
STARTED_NAME = re.compile(r"file=.*?\];  needed by (.*) \[\d+\]$|transferring control: (.*)")
ASKING_NAME = re.compile(
    r"(?:\];  dynamically loaded by | from file |^(?=.*: error: ))(.*?)(?: \[\d+\]$|\)$|: error: |$)"
)


def read_log(path: str) -> Tuple[str, Tuple[str, ...]]:
    """The pid that began it, and its lines."""
    lines: List[str] = []
    last: Dict[str, int] = {}
    owner = current = program = ""
    known: Set[str] = set()
    with open(path, encoding="utf-8", errors="replace") as file:
        for pid, message in (match.groups() for match in map(LOG_LINE.match, file) if match):
            owner, current = owner or pid, current or pid
            loaded, started = LOADED_NAME.match(message), STARTED_NAME.match(message)
            if loaded:
                known.add(loaded[1] or loaded[2])
            elif started:
                known.add(started[1] or started[2])
                program = started[2] or program
            elif " needed by " in message:
                continue
            else:
                # A program may write its arguments over its name.
                asking = ASKING_NAME.search(message)
                if asking and asking[1] not in known:
                    message = message[: asking.start(1)] + program + message[asking.end(1) :]
            if message.startswith("trying") and pid in last and lines[last[pid]].startswith("trying"):
                lines[last[pid]] = sys.intern(message)  # Of one list, only the last attempt can have won.
                continue
            if pid != current:
                current = pid
                lines.append("@" if pid == owner else "@" + pid)
            last[pid] = len(lines)
            lines.append(sys.intern(message))
    return owner, tuple(lines)


def read_logs(folder: str) -> List[Dict[str, Any]]:
    """Each distinct one, in the order of the pids."""
    logs: Dict[Tuple[str, ...], List[str]] = defaultdict(list)
    for name in sorted(os.listdir(folder), key=lambda name: (len(name), name)):
        with contextlib.suppress(OSError):
            if stat.S_ISREG(os.lstat(join(folder, name)).st_mode):
                owner, lines = read_log(join(folder, name))
                logs[lines].append(owner)
    return [{"pids": pids, "lines": lines} for lines, pids in logs.items() if lines]


def started_names(logs: List[Dict[str, Any]]) -> Set[str]:
    matches = map(STARTED_NAME.match, {line for log in logs for line in log["lines"]})
    return {match[1] or match[2] for match in matches if match}
