"""The files under a root."""

import os
import re
import stat
import sys
import time
from fnmatch import fnmatchcase
from functools import lru_cache
from posixpath import basename, dirname, join
from typing import Any, BinaryIO, Dict, List, Optional, Tuple

from .environ import USUAL_PATH
from .names import from_os, inside


class Tree:
    """The files under a root. It remembers all that it is asked, and never follows a link out of the root."""

    def __init__(self, root: str, cwd: str, verbose: bool) -> None:
        self.cwd, self.verbose, self.reported = cwd, verbose, 0.0
        self.entries: Dict[str, Dict[str, Any]] = {"/": {"type": "folder"}}
        self.on_disk = {"/": root}  # spelled otherwise if a name is not UTF-8
        self.inodes: Dict[str, Tuple[int, int]] = {}
        self.children: Dict[str, List[str]] = {}

    def report(self) -> None:
        if self.verbose and time.monotonic() > self.reported + 0.5:
            self.reported = time.monotonic()
            print("ldscope-progress", len(self.entries), file=sys.stderr, flush=True)

    def entry(self, folder: str, name: str) -> Dict[str, Any]:
        path = inside(folder, name)
        if path not in self.entries and folder not in self.children:
            self.on_disk[path] = inside(self.on_disk[folder], os.fsdecode(name.encode()))
            self.entries[path] = self.describe(path)
        return self.entries.get(path, {"type": "absent"})

    def reason(self, error: OSError) -> str:
        denied = isinstance(error, PermissionError) and self.on_disk["/"] == "/"
        return "permission denied to this user" if denied else str(error.strerror).lower()

    def describe(self, path: str) -> Dict[str, Any]:
        self.report()
        try:
            status = os.lstat(self.on_disk[path])
            if stat.S_ISLNK(status.st_mode):
                return {"type": "link", "target": from_os(os.readlink(self.on_disk[path]))}
        except (FileNotFoundError, ValueError):
            return {"type": "absent"}
        except OSError as error:
            return {"type": "unknown", "reason": self.reason(error)}
        if not stat.S_ISREG(status.st_mode):
            return {"type": "folder" if stat.S_ISDIR(status.st_mode) else "special"}
        self.inodes[path] = status.st_dev, status.st_ino
        return {"type": "file", "size": status.st_size, "mode": stat.S_IMODE(status.st_mode)}

    def find(self, path: str, kind: str) -> Optional[str]:
        """The real path, if this leads to something of that kind."""
        real, links, names = "/", 0, join(self.cwd, path).split("/")[::-1]
        while names:
            name = names.pop()
            if self.entries.get(real, {}).get("type") != "folder" or links > 40:
                return None
            if name in ("", ".", ".."):
                real = dirname(real) if name == ".." else real
            elif self.entry(real, name)["type"] == "link":
                target = self.entry(real, name)["target"]
                real, links = "/" if target.startswith("/") else real, links + 1
                names += target.split("/")[::-1]
            else:
                real = inside(real, name)
        return real if self.entries.get(real, {}).get("type") == kind else None

    def list(self, path: str) -> List[str]:
        real = self.find(path, "folder")
        if real and real not in self.children and real.split("/")[1] not in ("proc", "sys", "dev"):
            try:
                names = {from_os(name): name for name in os.listdir(self.on_disk[real])}
            except OSError:
                return []
            for name in names:
                child = inside(real, name)
                self.on_disk[child] = inside(self.on_disk[real], names[name])
                self.entries[child] = self.entries.get(child) or self.describe(child)
            self.children[real], self.entries[real]["listed"] = sorted(names), True
        return [inside(path, name) for name in self.children.get(real or "", [])]

    def glob(self, pattern: str) -> List[str]:
        paths = ["/"]
        for name in join(self.cwd, pattern).split("/"):
            if "*" in name or "?" in name or "[" in name:
                # fnmatch knows neither ^ nor a named class, so those take any character.
                loose = re.sub(r"\[(\^|!?\[:).*?]+", "?", name)
                children = [child for path in paths for child in self.list(path)]
                paths = [child for child in children if basename(child) == name or fnmatchcase(basename(child), loose)]
            else:
                paths = [join(path, name) for path in paths]
        return paths

    def which(self, name: str, env: Dict[str, str]) -> Optional[str]:
        return self.first_on(env.get("PATH", USUAL_PATH), name)

    @lru_cache(None)
    def first_on(self, search: str, name: str) -> Optional[str]:
        paths = (join(self.cwd, folder, name) for folder in search.split(":"))
        return next(
            (path for path in paths if self.entries.get(self.find(path, "file") or "", {}).get("mode", 0) & 0o111), None
        )

    def open(self, real: str) -> BinaryIO:
        self.report()
        return open(os.open(self.on_disk[real], os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")
