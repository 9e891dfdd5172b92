"""Follows every name that may lead the loader to a file."""

import os
import re
from collections import defaultdict
from fnmatch import translate
from posixpath import basename, dirname, join
from typing import Dict, List, Optional, Pattern, Set, Tuple

from .elf import Elf
from .names import stem, text
from .rules import (
    BESIDE,
    CUT_TEXT,
    LARGEST_TEXT,
    MOST_COPIES,
    MOST_SIBLINGS,
    OPENED_LIBRARY,
    PLUGIN,
    RULES,
    TEXT,
    WITH_PROGRAMS,
)
from .scripts import cut, script_lines
from .tree import Tree


class Capture:
    """Lists every folder that something names, and in those reads every file that something may ask for."""

    def __init__(self, tree: Tree, env: Dict[str, str]) -> None:
        self.tree, self.env = tree, env
        self.ranges: Dict[str, List[Tuple[int, bytes]]] = {}
        self.elves: Dict[str, Elf] = {}
        self.offered: Dict[str, List[str]] = defaultdict(list)
        self.done: Set[Tuple[str, str]] = set()
        self.queue: List[str] = []

    def first(self, step: str, subject: str) -> bool:
        """True only the first time that this step is taken for this subject."""
        fresh = (step, subject) not in self.done
        self.done.add((step, subject))
        return fresh

    def run(self, paths: List[str], opened: List[str]) -> None:
        for path in paths:
            self.walk(path)
        for pattern in RULES["folders"] + RULES["places"]:
            for folder in self.tree.glob(pattern):
                self.search(folder)
        self.queue += [path for pattern in RULES["files"] for path in self.tree.glob(pattern)]
        for name, value in self.env.items():
            self.setting(name, value)
        for name in opened:
            self.want(name)
            self.queue.append(name)
        self.drain()

    def drain(self) -> None:
        while self.queue:
            self.read(self.queue.pop())
            if not self.queue:
                for family in RULES["families"]:
                    self.complete(re.compile("|".join(map(translate, family.split()))))

    def wanted(self) -> Set[str]:
        return {name for step, name in self.done if step == "name"}

    def shebang(self, real: str) -> str:
        """The #! line of a file that was kept; empty if it has none."""
        return "".join(text(line) for _, line in self.ranges.get(real, [])[:1] if line.startswith(b"#!"))

    def missed(self) -> Set[str]:
        """The libraries that a file needs, and that no folder so far has."""
        offered = {basename(path) for paths in self.offered.values() for path in paths}
        return {name for elf in self.elves.values() for name in elf.names} - offered

    def set_up(self, variables: Dict[str, str]) -> None:
        for name, value in variables.items():
            self.setting(name, value)
        for folder in filter(None, variables.get("PATH", "").split(":")):
            self.tree.list(folder)

    def put(self, path: str, content: bytes) -> None:
        """Keeps these bytes in place of a file's own, or as a new file in a new folder."""
        if not self.tree.find(dirname(path), "folder"):
            self.tree.entries[dirname(path)] = {"type": "folder", "listed": True}
            self.tree.children[dirname(path)] = []
        mode = self.tree.entries.get(path, {}).get("mode", 0o644)
        self.tree.entries[path] = {"type": "file", "size": len(content), "mode": mode}
        self.ranges[path] = [(0, content)]
        self.done.add(("put", path))

    def complete(self, family: Pattern[str]) -> None:
        """Whoever has one member of a family may later ask about another."""
        if any(family.match(stem(real)) for real in self.elves):
            paths = [path for name in filter(family.match, self.offered) for path in self.offered[name]]
            self.queue += [path for path in paths if ".so" in basename(path) and ("read", path) not in self.done]

    def search_siblings(self) -> None:
        """Takes copies off the path, with what they need beside them. Of a whole second stack, only what is missed."""
        wanted = self.wanted()
        missed = wanted - {basename(path) for paths in self.offered.values() for path in paths}
        parents = {match.group(1) or "/" for match in map(BESIDE.fullmatch, self.elves) if match}
        for parent in parents - {*RULES["never-listed"], self.tree.find(self.env.get("HOME", "/"), "folder") or "/"}:
            siblings = self.tree.list(parent)
            if len(siblings) > MOST_SIBLINGS:
                continue
            for folder in (join(sibling, lib) for sibling in siblings for lib in ("lib", "lib64")):
                names = {basename(path) for path in self.tree.list(folder)}
                copies = list(names & (wanted if len(names & wanted) <= MOST_COPIES else missed))
                for name in copies:
                    real = self.tree.find(join(folder, name), "file")
                    elf = self.keep(real, False) if real else None
                    copies += names.intersection(elf.names if elf else []).difference(copies)

    def walk(self, path: str) -> None:
        self.queue.append(path)
        folders = [self.tree.find(path, "folder")]
        for folder in (folder for folder in folders if folder and self.first("walk", folder)):
            children = self.tree.list(folder)
            followed = not self.tree.find(join(dirname(folder), "__init__.py"), "file") or any(
                child.endswith(".so") for child in children
            )
            for child in children:
                entry = self.tree.entries[child]
                if entry["type"] == "folder":
                    folders.append(child)
                elif entry.get("mode", 0o111) & 0o111 or ".so" in basename(child) or TEXT.fullmatch(child):
                    self.queue.append(child)
                elif child.endswith(".py" if followed else "/__init__.py") and not re.search("/tests?/", child):
                    self.queue.append(child)

    def search(self, folder: str) -> None:
        real = self.tree.find(folder, "folder")
        if not real or not self.first("search", real):
            return
        for path in self.tree.list(real):
            name = basename(path)
            self.offered[stem(name)].append(path)
            if ("stem", stem(name)) in self.done or PLUGIN.fullmatch(name):
                self.queue.append(path)
            elif name == "glibc-hwcaps":
                for level in self.tree.list(path):
                    self.search(level)
            if name in RULES["cpu-folders"] or name == "stubs":
                self.search(path)

    def want(self, name: str) -> None:
        """Other versions of a library are read too, since they explain why it is missing."""
        if "/" in name:
            self.queue.append(name)
        elif self.first("name", name) and self.first("stem", stem(name)):
            self.queue += self.offered[stem(name)]

    def probe(self, folder: str) -> None:
        """Looks for plugin folders and parameter files where a host's own paths may lead."""
        real = self.tree.find(folder, "folder")
        if real and self.first("probe", real):
            for name in RULES["plugin-folders"]:
                self.search(join(real, name))
            self.queue += [path for name in RULES["settings"] for path in self.tree.glob(join(real, name))]

    def setting(self, name: str, value: str) -> None:
        if name == "HOME":
            for below in RULES["home"]:
                self.queue.append(join(value, below))
                self.probe(join(value, below))
        elif name in ("LD_LIBRARY_PATH", "LD_RUN_PATH"):
            for folder in self.expand(value.replace(";", ":"), "/"):
                self.search(folder)
        elif name != "PATH":
            items = re.split("[:,;]", value.replace("~/", self.env.get("HOME", "") + "/"))
            for word in {word.strip(" \t\"'").lstrip("@+") for item in items for word in [item, *item.split()]}:
                if name.endswith(tuple(RULES["file-lists"])) or name == "include":
                    for path in self.tree.glob(word):
                        self.read(path, config=True)
                elif "/" in word and self.tree.find(word, "folder"):
                    for below in [""] + RULES["library-folders"]:
                        self.search(join(word, below))
                    self.probe(word)
                elif "/" in word or ".so" in word:
                    self.want(word)

    def expand(self, paths: str, origin: str) -> List[str]:
        """Every value that each element of a search path may have."""
        elements = re.sub(r"\$(ORIGIN|{ORIGIN})", lambda _: origin, paths).split(":")
        if "$" in "".join(elements):
            libs = ["lib", "lib64"] + [path[1:] for path in self.tree.glob("/lib/*-linux-*")]
            for token, values in (r"\$(LIB|{LIB})", libs), (r"\$(PLATFORM|{PLATFORM})", RULES["cpu-folders"]):
                elements = sorted({re.sub(token, lambda _: value, old) for old in elements for value in values})
        return elements

    def read(self, path: str, config: bool = False) -> None:
        config = config or bool(TEXT.fullmatch(path))
        real = self.tree.find(path, "file") if self.first("text" if config else "read", path) else None
        elf = self.keep(real, config) if real else None
        if real and elf:
            self.follow_elf(path, real, elf)
        elif real and config and self.ranges.get(real):
            if CUT_TEXT.fullmatch(path) or CUT_TEXT.fullmatch(real):
                self.ranges[real] = [(0, cut(self.ranges[real][0][1]))]
            self.follow_text(path, text(self.ranges[real][0][1]))

    def keep(self, real: str, config: bool) -> Optional[Elf]:
        entry = self.tree.entries[real]
        if config and ("put", real) not in self.done or real not in self.ranges:
            try:
                with self.tree.open(real) as file:
                    if os.pread(file.fileno(), 4, 0) == b"\x7fELF":
                        self.elves[real] = Elf(file, entry["size"])
                        self.ranges[real] = self.elves[real].excerpt(basename(real))
                    else:
                        whole = config and entry["size"] <= LARGEST_TEXT
                        self.ranges[real] = [(0, file.read(entry["size"]))] if whole else script_lines(file, real)
            except OSError as error:
                entry["reason"] = self.tree.reason(error)
        return self.elves.get(real)

    def follow_text(self, path: str, content: str) -> None:
        if path.endswith(".cache"):
            for library in re.findall(r"\0(/[^\0]+)", content):
                self.search(dirname(library))
            return
        for line in content.splitlines():
            name, _, value = line.split("#")[0].strip().rpartition("=")
            if value.split()[:1] == ["include"]:
                for word in value.split()[1:]:
                    self.setting("include", join(dirname(path), word))
            else:
                self.setting(name.strip(), value)

    def follow_elf(self, path: str, real: str, elf: Elf) -> None:
        for origin in {self.tree.find(dirname(path), "folder") or "/", dirname(real)}:
            for folder in self.expand(":".join(elf.run_path + [self.env.get("LD_LIBRARY_PATH") or "/lib"]), origin):
                self.search(folder)
            for name in elf.names:
                for spelling in self.expand(name, origin):
                    self.want(spelling)
            if elf.soname or ".so" in basename(real):
                self.search(origin)
            if elf.is_host:
                self.follow_host(origin, elf)
        for string in elf.strings:
            if re.fullmatch(r"lib[^/ ]*\.so[.\d]*", string):
                self.want(string)
        self.follow_dlopen(real, elf)
        for musl in re.findall(r"^(ld-musl-.*)\.so\.1$", basename(path)):
            self.queue.append(join(dirname(dirname(path)), "etc", musl + ".path"))

    def follow_dlopen(self, real: str, elf: Elf) -> None:
        """A name without a version may get the opener's major."""
        names = [name for name in elf.opened if OPENED_LIBRARY.fullmatch(name)]
        if not names:
            return
        major = (elf.soname or basename(real)).partition(".so.")[2].split(".")[0]
        for name in names + [name + "." + major for name in names if major and name.endswith(".so")]:
            self.want(name)
        site = "".join(real.rpartition("-packages/")[:2])
        wheels = [path for below in RULES["wheel-folders"] if site for path in self.tree.glob(site + below)]
        for folder in (set(elf.opened) - set(names)).union(wheels):
            self.search(folder)

    def follow_host(self, origin: str, elf: Elf) -> None:
        places = [string for string in elf.strings if re.fullmatch(r"/(?!(proc|sys|dev)\b).+", string)]
        for string in places:
            if string.endswith("/") and "/lib" in string or basename(string) in RULES["plugin-folders"]:
                self.search(string)
            elif TEXT.fullmatch(string):
                self.queue.append(string)
        moved = [value for name, value in self.env.items() if name.endswith("PREFIX")]
        tails = ["", "lib", "etc"] + [string.partition("}/")[2] for string in elf.strings if string.startswith("${")]
        for base in {origin, dirname(origin), *moved, *places, *(dirname(path) for path in places)}:
            if self.tree.find(base, "folder"):
                for tail in set(tails):
                    self.probe(join(base, tail))
                self.queue += [join(base, name) for name in RULES["programs"] if WITH_PROGRAMS.fullmatch(elf.soname)]
