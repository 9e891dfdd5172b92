"""What a Python could import."""

import re
from posixpath import basename, dirname, join
from typing import Dict, List, Set

from .capture import Capture
from .names import text
from .rules import MODULE, PYTHON, RULES


class PythonLeads:
    """What a named script, Python or module leads to: its interpreter, and all that this could import."""

    def __init__(self, capture: Capture, env: Dict[str, str], cwd: str) -> None:
        self.capture, self.tree, self.env, self.cwd = capture, capture.tree, env, cwd
        self.followed: Set[str] = set()
        self.prefixes: Set[str] = set()

    def run(self, paths: List[str], opened: List[str]) -> None:
        for path in paths + opened:
            self.follow(join(self.cwd, path))
        if self.prefixes:
            user = [self.env.get("HOME", "") + "/.local", self.env.get("PYTHONUSERBASE", "")]
            for prefix in filter(None, user + self.env.get("PYTHONHOME", "").split(":")[:1]):
                self.environment(prefix)
            for folder in filter(None, self.env.get("PYTHONPATH", "").split(":")):
                self.packages(folder)
            if any("/" not in name and ".so" not in name for name in opened):
                self.packages(self.cwd)

    def follow(self, path: str) -> None:
        if path in self.followed:
            return
        self.followed.add(path)
        real = self.tree.find(path, "file")
        places = [path, join(path, "bin/python3"), join(path, "bin/python"), real or path]
        for place in places:
            is_there = self.tree.find(place, "file") or self.tree.find(place, "folder")
            match = PYTHON.fullmatch(place)
            if is_there and match:
                self.environment(match.group(1) + "/")
        if real:
            self.capture.queue.append(path)
            if MODULE.fullmatch(basename(real)) and not PYTHON.fullmatch(real):
                self.commands(["python3", "python", "/usr/bin/python3"])
            elif not self.capture.keep(real, False):
                self.script(real)

    def script(self, real: str) -> None:
        head = self.capture.shebang(real)
        words = [word for word in re.split(r"[\s\"'!]+", head) if word]
        self.commands(words + [join(dirname(real), word) for word in words if word.startswith("python")])
        if real.endswith(".py") and not head:
            self.commands(["python3", "python", "/usr/bin/python3"])
        if real.endswith(".py") or "python" in head:
            self.packages(dirname(real))

    def commands(self, words: List[str]) -> None:
        for path in (word if "/" in word else self.tree.which(word, self.env) for word in words):
            if path and path.startswith("/") and path != "/":
                self.follow(path)

    def environment(self, path: str) -> None:
        """A virtual environment leads on to its base, by a link or by home."""
        prefix = self.tree.find(path, "folder")
        if not prefix or prefix in self.prefixes:
            return
        self.prefixes.add(prefix)
        for file in self.below(prefix, "python-files"):
            self.follow(file)
        for folder in self.below(prefix, "python-folders"):
            self.capture.walk(self.tree.find(folder, "folder") or folder)
            for pth in self.tree.glob(folder + "/*-packages/*.pth"):
                for line in self.lines(pth):
                    self.packages(join(dirname(pth), line))
        for line in self.lines(join(prefix, "pyvenv.cfg")):
            if re.match("home *=", line):
                self.environment(line.partition("=")[2].strip() + "/..")

    def below(self, prefix: str, key: str) -> List[str]:
        return [path for pattern in RULES[key] for path in self.tree.glob(join(prefix, pattern))]

    def lines(self, path: str) -> List[str]:
        self.capture.read(path)
        kept = self.capture.ranges.get(self.tree.find(path, "file") or "", [])
        return [line.strip() for _, part in kept for line in text(part).splitlines() if line.strip()]

    def packages(self, path: str) -> None:
        """Of a folder that may hold anything, only what Python would import."""
        folder = self.tree.find(path, "folder")
        if not folder:
            return
        for child in self.tree.list(folder):
            if (
                dirname(child).endswith("-packages")
                or child.endswith((".py", ".so"))
                or self.tree.find(join(child, "__init__.py"), "file")
            ):
                self.capture.walk(child)
