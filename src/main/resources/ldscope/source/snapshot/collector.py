#!/usr/bin/env python3
"""Takes a snapshot of an install for ldscope, on a machine that has no Java.

    python3 collector.py /opt/openmpi                    writes HOST.ldsnap
    srun python3 collector.py /opt/openmpi -o nodes/{host}.ldsnap
    python3 collector.py -o job.ldsnap --run COMMAND...  also records what that command loads

It only reads, runs no program but the one after --run, and needs nothing but Python 3.6. The snapshot is a zip file
that holds names of files, the link tables of ELF files (no machine code), the configuration files and the variables
that RULES names, and the host name, working directory, CPU features, kernel modules and GPU driver version.
"""
import argparse
import base64
import contextlib
import hashlib
import io
import json
import os
import re
import shutil
import signal
import socket
import stat
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from fnmatch import fnmatchcase, translate
from posixpath import basename, dirname, join, normpath
from typing import Any, BinaryIO, Dict, Iterator, List, Optional, Pattern, Set, Tuple

# What to take. `ldscope collector` writes it in from the catalogue, whose capture.ini explains the keys.
RULES: Dict[str, List[str]] = {}


def named(key: str, around: str = "%s") -> Pattern[str]:
    return re.compile(around % "|".join(RULES[key]))


TEXT, HOST, COMPONENTS = named("text", ".*/(%s)"), named("hosts"), named("components")
PLUGIN, WITH_PROGRAMS, BESIDE = named("plugins", r"(%s)\.so[.\d]*"), named("programs-of"), named("beside")
CUT_TEXT, CUT_TO = named("cut-text", ".*/(%s)"), named("cut-to", r"(?aim)^[ \t]*(%s)")
OPENED_LIBRARY, OPENED_FOLDER = named("opened-library"), named("opened-folder")
MOST_SIBLINGS, MOST_COPIES = int(RULES["most-siblings"][0]), int(RULES["most-copies"][0])
PYTHON, MODULE = named("python-of"), named("modules")
USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
# Of a script: the line that names its interpreter, and the imports that stand in no block and in no long string.
HEAD = re.compile(rb"#![^\n\0]*(\n'''exec' [^\n\0]*)?")
IMPORT = re.compile(
    rb'""".*?"""|' rb"'''.*?'''|\n((?:import|from) (?:[\w.,* \t]+|\\\r?\n){1,200}(?:\([^)]*\))?)", re.DOTALL
)

PT_LOAD, PT_DYNAMIC, PT_INTERP, PT_NOTE, PF_X, PF_W, EM_S390 = 1, 2, 3, 4, 1, 2, 22
NEEDED, PLTRELSZ, HASH, STRTAB, SYMTAB, RELA, RELASZ, STRSZ, SONAME, RPATH = 1, 2, 4, 5, 6, 7, 8, 10, 14, 15
REL, RELSZ, PLTREL, JMPREL, RUNPATH, AUXILIARY, FILTER = 17, 18, 20, 23, 29, 0x7FFFFFFD, 0x7FFFFFFF
GNU_HASH, VERSYM, VERDEF, VERNEED = 0x6FFFFEF5, 0x6FFFFFF0, 0x6FFFFFFC, 0x6FFFFFFE
RELACOUNT, RELCOUNT, MIPS_SYMTABNO = 0x6FFFFFF9, 0x6FFFFFFA, 0x70000011
SIGN = rb"--glibc-hwcaps-prepend|cannot dynamically load pos|GLIBC_ABI_DT_RELR|COMPONENT_PATH|PLUGIN_PATH|PMIX_PREFIX"
# A path, a library name, a list of modules, the sign of a feature or a release number.
STRING = re.compile(
    rb"(?<![\n -\xbf])(?:(?:[/:]|\${|lib|%s|ld[ -~]*release version )[\n -\xff]{0,4096}"
    rb"|[?-Z]{0,2}\d+\.\d+\.\d+)(?=\0)" % SIGN
)
LARGEST_TABLE, LARGEST_TEXT, LARGEST_SCANNED = 256 << 20, 64 << 20, int(RULES["largest-scanned"][0])


def text(raw: bytes) -> str:
    return raw.decode("utf-8", "replace")


def from_os(name: str) -> str:
    return text(os.fsencode(name))


def inside(folder: str, name: str) -> str:
    """join(), for a million calls."""
    return folder + name if folder.endswith("/") else folder + "/" + name


def stem(path: str) -> str:
    return basename(path).split(".so")[0]


def script_lines(file: BinaryIO, path: str) -> List[Tuple[int, bytes]]:
    if not path.endswith(".py") and os.pread(file.fileno(), 2, 0) != b"#!":
        return []
    content = file.read(1 << 20)
    head = HEAD.match(content)
    imports = IMPORT.finditer(b"\n" + content.replace(b"\0", b"\n").replace(b"\xef\xbb\xbf", b"\n\n\n"))
    return ([(0, head.group())] if head else []) + [
        (line.start(1) - 1, line.group(1)) for line in imports if line.group(1)
    ]


def cut(whole: bytes) -> bytes:
    kept = bytearray(b"\n" * len(whole))
    for line in CUT_TO.finditer(whole.decode("latin-1")):
        kept[line.start() : line.end()] = whole[line.start() : line.end()]
    return bytes(kept)


class Elf:
    """Reads what the loader reads of one file. Whatever goes through keep() is stored, and nothing else."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self.file, self.size = file, size
        self.spans: List[Tuple[int, int]] = []
        self.loads: List[Tuple[int, int, int, int]] = []  # offset, address, size, flags
        self.names: List[str] = []  # libraries that it may ask for
        self.run_path: List[str] = []
        self.strings: List[str] = []
        self.opened: List[str] = []  # strings that it may hand to dlopen
        self.soname, self.is_host = "", False

    def peek(self, offset: int, length: int) -> bytes:
        self.file.seek(min(offset, self.size))
        return self.file.read(max(0, min(length, self.size - offset, LARGEST_TABLE)))

    def keep(self, offset: int, length: int) -> bytes:
        data = self.peek(offset, length)
        self.spans.append((offset, offset + len(data)))
        return data

    def fields(self, layout: str, offset: int) -> Tuple[int, ...]:
        return struct.unpack(self.order + layout, self.keep(offset, struct.calcsize(self.order + layout)))

    def offset_of(self, address: int) -> int:
        return [offset + address - start for offset, start, size, _ in self.loads if 0 <= address - start < size][0]

    def read(self, name: str) -> None:
        header = self.keep(0, 64)
        self.wide, self.order = header[4] == 2, ">" if header[5] == 2 else "<"
        self.machine, table, self.sections, step, count = self.fields("H12xQQ6xHH" if self.wide else "H8xII6xHH", 18)
        dynamic: List[Tuple[int, ...]] = []
        for at in range(table, table + count * step, step or 1):
            if self.wide:
                kind, flags, offset, address, _, size, _, _ = self.fields("II6Q", at)
            else:
                kind, offset, address, _, size, _, flags, _ = self.fields("8I", at)
            if kind == PT_LOAD:
                self.loads.append((offset, address, size, flags))
            elif kind == PT_DYNAMIC:
                dynamic = list(struct.iter_unpack(self.order + ("QQ" if self.wide else "II"), self.keep(offset, size)))
            elif kind == PT_INTERP:
                self.names.append(text(self.keep(offset, size).split(b"\0")[0]))
            elif kind == PT_NOTE:
                self.names += re.findall(r'"(lib[^"]+)"', text(self.keep(offset, size)))
        self.read_zeroed_end()
        if dynamic:
            self.read_dynamic(name, dynamic[: [entry[0] for entry in dynamic + [(0,)]].index(0)])

    def read_zeroed_end(self) -> None:
        """Keeps the two places which show that a copy was cut off, if both are zeros."""
        step, count = self.fields("HH", 58 if self.wide else 46)
        places = self.sections + count * step - 40, max([0] + [load[0] + load[2] for load in self.loads]) - 20
        if all(at >= 0 and self.peek(at, 40) == bytes(40) for at in places):
            self.spans += [(at, at + 40) for at in places]

    def read_dynamic(self, name: str, dynamic: List[Tuple[int, ...]]) -> None:
        tags = {tag: value for tag, value in dynamic}
        names = self.keep(self.offset_of(tags[STRTAB]), tags[STRSZ])
        for tag, value in dynamic:
            if tag in (NEEDED, AUXILIARY, FILTER, RPATH, RUNPATH, SONAME):
                string = text(names[value : names.index(0, value)])
                if tag == SONAME:
                    self.soname = string
                else:
                    (self.run_path if tag in (RPATH, RUNPATH) else self.names).append(string)
        components = any(COMPONENTS.fullmatch(known_as) for known_as in (name, self.soname))
        symbols = max(self.read_hash(tags), self.read_relocations(tags, components), tags.get(MIPS_SYMTABNO, 0))
        self.keep(self.offset_of(tags[SYMTAB]), symbols * (24 if self.wide else 16))
        self.read_versions(tags, symbols)
        for offset, _, size, flags in self.loads:
            if components and flags & (PF_W | PF_X) == PF_W:
                self.keep(offset, size)
        self.is_host = any(HOST.fullmatch(known_as) for known_as in (name, self.soname))
        if self.is_host or (b"dlvsym\0" in names and self.size <= LARGEST_SCANNED):
            self.read_strings(b"" if self.is_host else b".so")
        if b"dlopen\0" in names:
            self.read_opened()

    def read_hash(self, tags: Dict[int, int]) -> int:
        """Keeps the hash table, and returns how many symbols it covers."""
        if GNU_HASH in tags:
            at = self.offset_of(tags[GNU_HASH])
            buckets, first, words, _ = self.fields("4I", at)
            chains = at + 16 + words * (8 if self.wide else 4) + 4 * buckets
            last = max(self.fields("%dI" % buckets, chains - 4 * buckets) + (first - 1,))
            while last >= first and not self.fields("I", chains + 4 * (last - first))[0] & 1:
                last += 1
            self.keep(at, chains + 4 * (last + 1 - first) - at)
            return last + 1
        if HASH not in tags:
            return 0
        size = 8 if self.wide and self.machine == EM_S390 else 4
        buckets, count = self.fields("QQ" if size == 8 else "II", self.offset_of(tags[HASH]))
        self.keep(self.offset_of(tags[HASH]), size * (2 + buckets + count))
        return count

    def read_relocations(self, tags: Dict[int, int], relative: bool) -> int:
        """Keeps those that name a symbol, and the relative ones if asked. Returns how many symbols they reach."""
        count = 0
        for table, size, unnamed in (RELA, RELASZ, RELACOUNT), (REL, RELSZ, RELCOUNT), (JMPREL, PLTRELSZ, 0):
            if tags.get(table) and tags.get(size):
                layout = self.order + ("Q" if self.wide else "I") * (3 if RELA in (table, tags.get(PLTREL)) else 2)
                skip = 0 if relative else tags.get(unnamed, 0) * struct.calcsize(layout)
                entries = self.keep(self.offset_of(tags[table]) + skip, tags[size] - skip)
                for entry in struct.iter_unpack(layout, entries):
                    count = max(count, (entry[1] >> (32 if self.wide else 8)) + 1)
        return count

    def read_versions(self, tags: Dict[int, int], symbols: int) -> None:
        if VERSYM in tags:
            self.keep(self.offset_of(tags[VERSYM]), 2 * symbols)
        for tag, layout, item_layout in (VERDEF, "12xII", "4xI"), (VERNEED, "8xII", "12xI"):
            at, step = (self.offset_of(tags[tag]), 1) if tag in tags else (0, 0)
            while step:
                item, step = self.fields(layout, at)
                skip = 1
                while skip:
                    (skip,) = self.fields(item_layout, at + item)
                    item += skip
                at += step

    def read_strings(self, hint: bytes) -> None:
        self.strings += [text(self.keep(at, len(string))) for at, string in self.scan(self.rodata()[:1], hint)]

    def read_opened(self) -> None:
        rodata = self.rodata()
        for span in rodata[1:]:
            self.keep(*span)
        if (rodata[0][1] if rodata else self.size) <= int(RULES["largest-constants"][0]):
            for at, string in self.scan(rodata[:1], b"lib"):
                if OPENED_LIBRARY.fullmatch(text(string)) or OPENED_FOLDER.fullmatch(text(string)):
                    self.opened.append(text(self.keep(at, len(string))))

    def scan(self, spans: List[Tuple[int, int]], hint: bytes) -> Iterator[Tuple[int, bytes]]:
        """Those with the hint, in these spans or else in all that is read-only: maybe gigabytes of GPU kernels."""
        for start, size in spans or [(offset, size) for offset, _, size, flags in self.loads if not flags & PF_W]:
            for at in range(start, start + size, 1 << 20):
                at = max(at - 1, 0)  # The byte before tells whether a string starts here.
                block = self.peek(at, min((1 << 20) + 4096, start + size - at))
                block = b"\0" + block[1:] if at < start else block
                for hit in re.finditer(re.escape(hint) + rb"[^\0]*\0?" if hint else rb"(?s).+", block):
                    for match in STRING.finditer(block, max(1, block.rfind(b"\0", 0, hit.start())), hit.end()):
                        yield at + match.start(), match.group()

    def rodata(self) -> List[Tuple[int, int]]:
        """Where .rodata is, then the two tables that say so; or nothing."""
        step, count, names = self.fields("HHH", 58 if self.wide else 46)
        layout = self.order + ("I20xQQ24x" if self.wide else "I12xII16x")
        try:
            sections = list(struct.iter_unpack(layout, self.peek(self.sections, count * step)))
            table = self.peek(*sections[names][1:])
            found = [(offset, size) for name, offset, size in sections if table.startswith(b".rodata\0", name)]
            return [found[0], (self.sections, count * step), (sections[names][1], len(table))]
        except (IndexError, struct.error):
            return []

    def excerpt(self, name: str) -> List[Tuple[int, bytes]]:
        # If the file is damaged, what was read so far shows ldscope the damage.
        with contextlib.suppress(LookupError, ValueError, OverflowError, struct.error):
            self.read(name)
        merged: List[List[int]] = []
        for start, end in sorted(span for span in self.spans if span[0] < span[1]):
            if merged and start <= merged[-1][1]:
                merged[-1][1] = max(merged[-1][1], end)
            else:
                merged.append([start, end])
        return [(start, self.peek(start, end - start)) for start, end in merged]


class Record:
    """What is kept of a package manager's file: some fields or lines, in the file's own format."""

    FIELDS, LINES, LISTS = named("record-fields"), named("record-lines"), named("record-lists")
    SOUGHT, SECRETS = named("record-paths"), named("record-secrets")

    def __init__(self, path: str, stems: Set[str], folders: List[str]) -> None:
        self.path, self.stems, self.folders = path, stems, folders

    def reduced(self, content: bytes) -> bytes:
        """A question mark stands for a file in which nothing has the expected form."""
        if self.path.endswith(".json"):
            try:
                return json.dumps(self.fields(json.loads(text(content)), ""), separators=(",", ":")).encode()
            except (ValueError, RecursionError):
                return b"?"
        lines = [match.group() for match in map(self.LINES.match, text(content).splitlines()) if match]
        kept = self.fields(lines, basename(self.path))
        return "".join(line + "\n" for line in kept).encode() if kept or not content.strip() else b"?"

    def fields(self, value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: self.fields(item, name) for name, item in value.items() if self.FIELDS.fullmatch(name)}
        if isinstance(value, list):  # The first of a list of files stays, and shows that there are any.
            items = value[:1] + list(filter(self.matters, value[1:])) if self.LISTS.fullmatch(key) else value
            return [self.fields(item, "") for item in items]
        return self.SECRETS.sub("_", value) if isinstance(value, str) and ":" in value else value

    def matters(self, item: Any) -> bool:
        listed = str(item).strip('",')
        if listed.rpartition("/")[2].partition(".so")[0] in self.stems:  # stem(), for a million lines
            return True
        path = self.folders and self.SOUGHT.search("/" + listed) and normpath(join(dirname(dirname(self.path)), listed))
        return bool(path) and any(str(path).startswith(join(folder, "")) for folder in self.folders)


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
        paths = (join(self.cwd, folder, name) for folder in env.get("PATH", USUAL_PATH).split(":"))
        return next(
            (path for path in paths if self.entries.get(self.find(path, "file") or "", {}).get("mode", 0) & 0o111), None
        )

    def open(self, real: str) -> BinaryIO:
        self.report()
        return open(os.open(self.on_disk[real], os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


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
        while self.queue:
            self.read(self.queue.pop())
            for family in [] if self.queue else RULES["families"]:
                self.complete(re.compile("|".join(map(translate, family.split()))))
        self.search_siblings()

    def complete(self, family: Pattern[str]) -> None:
        """Whoever has one member of a family may later ask about another."""
        if any(family.match(stem(real)) for real in self.elves):
            paths = [path for name in filter(family.match, self.offered) for path in self.offered[name]]
            self.queue += [path for path in paths if ".so" in basename(path) and ("read", path) not in self.done]

    def search_siblings(self) -> None:
        """Takes copies off the path, with what they need beside them. Of a whole second stack, only what is missed."""
        wanted = {name for step, name in self.done if step == "name"}
        missed = wanted - {basename(path) for paths in self.offered.values() for path in paths}
        parents = {match.group(1) or "/" for match in map(BESIDE.fullmatch, self.elves) if match}
        for parent in parents - {*RULES["never-listed"], self.tree.find(self.env.get("HOME", "/"), "folder") or "/"}:
            siblings = self.tree.list(parent)
            for folder in (join(sibling, lib) for sibling in siblings for lib in ("lib", "lib64")):
                names = {basename(path) for path in self.tree.list(folder)} if len(siblings) <= MOST_SIBLINGS else set()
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
        for path in self.tree.list(real) if real and self.first("search", real) else []:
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
        if config or real not in self.ranges:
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
        major = (elf.soname or basename(real)).partition(".so.")[2].split(".")[0]
        for name in names + [name + "." + major for name in names if major and name.endswith(".so")]:
            self.want(name)
        site = "".join(real.rpartition("-packages/")[:2])
        wheels = [path for below in RULES["wheel-folders"] if site and names for path in self.tree.glob(site + below)]
        for folder in (set(elf.opened) - set(names)).union(wheels) if names else ():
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
            for tail in set(tails) if self.tree.find(base, "folder") else []:
                self.probe(join(base, tail))
                self.queue += [join(base, name) for name in RULES["programs"] if WITH_PROGRAMS.fullmatch(elf.soname)]

    def add_fingerprints(self) -> None:
        """Only where two files could be taken for each other. A large file is only sampled."""
        alike: Dict[Tuple[int, str], Set[str]] = defaultdict(set)
        for real, elf in self.elves.items():
            for name in {basename(real), elf.soname} - {""}:
                alike[elf.size, name].add(real)
        rivals = [group for group in alike.values() if len({self.tree.inodes[real] for real in group}) > 1]
        for real in {real for group in rivals for real in group}:
            size, end = self.elves[real].size, 64 << 10
            samples = [(0, end), *((size // 33 * n, 4 << 10) for n in range(1, 33)), (size - end, end)]
            key, spans = ("sha256", [(0, size)]) if size <= 1 << 20 else ("samples", samples)
            with contextlib.suppress(OSError), self.tree.open(real) as file:
                read = b"".join(os.pread(file.fileno(), length, at) for at, length in spans)
                self.tree.entries[real][key] = hashlib.sha256(read).hexdigest()

    def take_records(self, paths: List[str]) -> None:
        """Those of the package managers that may own the files."""
        folders = list(filter(None, (self.tree.find(path, "folder") for path in paths)))
        stems = {stem(name) for step, name in self.done if step == "name"} | {stem(real) for real in self.elves}
        above: Set[str] = set()
        for folder in folders + [dirname(real) for real in self.elves]:
            while folder not in above:
                above.add(folder)
                folder = dirname(folder)
        found = (path for folder in above for place in RULES["records"] for path in self.tree.glob(join(folder, place)))
        for real in filter(None, {self.tree.find(path, "file") for path in found}):
            entry = self.tree.entries[real]
            with contextlib.suppress(OSError), self.tree.open(real) as file:
                if entry["size"] <= LARGEST_TEXT:
                    kept = Record(real, stems, folders).reduced(file.read(entry["size"]))
                    entry["size"], self.ranges[real] = len(kept), [(0, kept)] if kept else []

    def pack(self, header: Dict[str, Any], run: Optional[Dict[str, Any]]) -> bytes:
        entries, data = {}, []
        first_copy: Dict[object, str] = {}
        first_name: Dict[Tuple[int, int], str] = {}
        for path, entry in sorted(self.tree.entries.items()):
            if entry["type"] != "absent" or dirname(path) not in self.tree.children:
                entries[path] = entry
            if path in self.tree.inodes and first_name.setdefault(self.tree.inodes[path], path) != path:
                entry["hardLink"] = first_name[self.tree.inodes[path]]
            kept = entry.get("size"), tuple(self.ranges.get(path, []))
            if kept[1] and first_copy.setdefault(kept, path) != path:
                entry["rangesOf"] = first_copy[kept]
            elif path in self.ranges:
                entry["ranges"] = [number for start, part in self.ranges[path] for number in (start, len(part))]
                data += [part for _, part in self.ranges[path]]
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("snapshot.json", json.dumps(header, indent=1))
            archive.writestr("tree.json", json.dumps(entries, separators=(",", ":")))
            archive.writestr("ranges.bin", b"".join(data))
            if run:
                archive.writestr("run.json", json.dumps(run, separators=(",", ":")))
        return packed.getvalue()


def allowed(name: str) -> bool:
    kept = RULES["variables"]
    barred = any(fnmatchcase(name.lower(), pattern) for pattern in RULES["secret"] + RULES["per-job"])
    return name in kept or any(fnmatchcase(name, pattern) for pattern in kept) and not barred


def of_process(pid: str, name: str) -> bytes:
    with open("/proc/%s/%s" % (pid, name), "rb") as file:
        return file.read()


def environment(pid: str) -> Dict[bytes, bytes]:
    """As the process was given it. Python changes its own."""
    entries = (entry.partition(b"=") for entry in of_process(pid, "environ").split(b"\0"))
    return {name: value for name, _, value in entries if name}


class Recorder:
    """Runs one command with glibc's logging on, and keeps the lines that tell of loading."""

    LINE = re.compile(
        r" *(\d+):\s+((?:file=|find library=|search (?:path|cache)=|trying file=|relocation processing: "
        r"|calling init: |opening file=|transferring control: |Initial object scopes).*"
        r"|add .* to global scope|.* lookup error: .*\))\n"
    )
    LEAST_ROOM = 4 << 20

    def __init__(self, command: List[str], piped: bool) -> None:
        self.command, self.piped, self.prefix = command, piped, ""
        self.cut_short = False
        self.logs: Dict[Tuple[str, ...], List[str]] = {}
        self.sightings: Dict[Tuple[object, ...], Dict[str, Any]] = {}

    def record(self) -> Dict[str, Any]:
        program = shutil.which(self.command[0])
        if not program:
            sys.exit("ldscope collector: %a: command not found" % self.command[0])
        parent = os.path.abspath(os.environ.get("TMPDIR") or "/tmp")
        with contextlib.ExitStack() as cleanup:
            try:
                folder = tempfile.mkdtemp(prefix="ldscope-run-", dir=parent)
                cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
                self.prefix = join(folder, "log")
                self.require_room(self.LEAST_ROOM)
            except OSError as error:
                problem = "cannot keep the loader's logs in the temporary folder %a: %s" % (parent, error.strerror)
                sys.exit("ldscope collector: %s; name another in TMPDIR. Nothing was run" % problem)
            status = self.run()
            if not os.path.isdir(folder):
                sys.exit("ldscope collector: the loader's logs in %a were removed during the run" % parent)
            self.note_if_full()
            for name in sorted(os.listdir(folder), key=lambda name: (len(name), name)):
                self.read(join(folder, name))
        return {
            "origin": "run",
            "program": from_os(os.path.abspath(program)),
            "status": status if status >= 0 else 128 - status,
            "logs": [{"pids": pids, "lines": lines} for lines, pids in self.logs.items()],
            "sightings": list(self.sightings.values()),
            "cutShort": self.cut_short,
        }

    def require_room(self, size: int) -> None:
        """Only writing shows a quota."""
        with tempfile.NamedTemporaryFile(dir=dirname(self.prefix)) as room:
            room.write(bytes(size))

    def note_if_full(self) -> None:
        try:
            self.require_room(1)
        except OSError:
            self.cut_short = True

    def run(self) -> int:
        """A signal goes on to the command, so that there is still a record, unless it has most likely had it too."""
        due: Dict[int, float] = {}

        def note(number: int, _: object) -> None:
            fields = of_process("self", "stat").rpartition(b")")[2].split()
            if number not in (signal.SIGINT, signal.SIGQUIT) or fields[2] != fields[5]:  # Not from the keyboard.
                due.setdefault(number, time.monotonic() + 0.3)

        passed = signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2
        before = {one: signal.signal(one, note) for one in passed if signal.getsignal(one) != signal.SIG_IGN}
        env = environment("self")
        env.update({b"LD_DEBUG": b"files,libs,scopes,reloc", b"LD_DEBUG_OUTPUT": os.fsencode(self.prefix)})
        stdin, stdout = (subprocess.DEVNULL, 2) if self.piped else (None, None)
        process = subprocess.Popen(self.command, env=env, close_fds=False, stdin=stdin, stdout=stdout)
        tried = 0.0
        try:
            while process.poll() is None:
                began = time.monotonic()
                self.look(str(process.pid))
                for number in [number for number in list(due) if due[number] < began]:
                    del due[number]
                    process.send_signal(number)
                if began > tried + 0.25:
                    tried = began
                    self.note_if_full()
                    if self.piped:
                        print("ldscope-progress 0", file=sys.stderr, flush=True)
                with contextlib.suppress(subprocess.TimeoutExpired):  # Looking takes a fiftieth of one core at most.
                    process.wait(min(2, max(0.01, 50 * (time.monotonic() - began))))
        finally:
            process.terminate()  # It still runs only if the connection was lost.
            for one, handler in before.items():
                signal.signal(one, handler)
        return process.wait()

    def look(self, first: str) -> None:
        """The log has neither a process's real path, nor its folder, nor its variables."""
        family = [first]
        for pid in family:
            with contextlib.suppress(OSError):
                family += of_process(pid, "task/%s/children" % pid).decode().split()
        with contextlib.suppress(FileNotFoundError):
            family += [name.rpartition(".")[2] for name in os.listdir(dirname(self.prefix))]
        for pid in set(family):
            with contextlib.suppress(OSError):
                program, env = os.readlink("/proc/%s/exe" % pid), environment(pid)
                name, cwd = text(of_process(pid, "cmdline").split(b"\0")[0]), os.readlink("/proc/%s/cwd" % pid)
                key = pid, program, name, cwd, env.get(b"LD_LIBRARY_PATH")
                ours = env.get(b"LD_DEBUG_OUTPUT") == os.fsencode(self.prefix)
                if ours and key not in self.sightings and program == os.readlink("/proc/%s/exe" % pid):
                    self.sightings[key] = {
                        "pid": pid,
                        "name": "" if " " in name else name,  # A program may write its arguments over it.
                        "program": from_os(program),
                        "cwd": from_os(cwd),
                        "env": {text(k): text(v) for k, v in sorted(env.items()) if v and allowed(text(k))},
                        "mapped": [],
                    }

    def read(self, path: str) -> None:
        lines: List[str] = []
        last: Dict[str, int] = {}
        owner = current = ""
        with open(path, encoding="utf-8", errors="replace") as file:
            for pid, message in (match.groups() for match in map(self.LINE.match, file) if match):
                owner, current = owner or pid, current or pid
                if message.startswith("trying") and pid in last and lines[last[pid]].startswith("trying"):
                    lines[last[pid]] = sys.intern(message)  # Of one list, only the last attempt can have won.
                    continue
                if pid != current:
                    current = pid
                    lines.append("@" if pid == owner else "@" + pid)
                last[pid] = len(lines)
                lines.append(sys.intern(message))
        if lines:
            self.logs.setdefault(tuple(lines), []).append(owner)


def leads_of_run(run: Dict[str, Any], capture: Capture) -> List[str]:
    """Every name and path that it touched, and wherever a program that its log only names may lie."""
    envs = [capture.env] + [seen["env"] for seen in run["sightings"]]
    for name, value in {variable for env in envs for variable in env.items()}:
        capture.setting(name, value)
    content = "\n".join({line for log in run["logs"] for line in log["lines"]})
    names = set(re.findall(r"(?m)^file=(.*?) \[\d+\];", content))
    names.update(re.findall(r"(?m)^(?:trying file=|calling init: )(.+)", content))
    beside = {dirname(name) for name in names}
    for folders, source in re.findall(r"(?m)^search path=(.*)\t\t\((.*)\)", content):
        beside.update(folders.split(":"))
        if source in ("LD_LIBRARY_PATH", "--library-path"):
            capture.setting("LD_LIBRARY_PATH", folders)
    places = {folder for env in envs for folder in env.get("PATH", "/bin").split(":")}
    places |= {os.path.normpath(folder + "/../bin") for folder in beside if capture.tree.find(folder, "folder")}
    for program in set(re.findall(r"needed by -?(.*) \[", content)):
        names |= {program} if "/" in program else {join(place, program) for place in places}
    cwds = {capture.tree.cwd, *(seen["cwd"] for seen in run["sightings"])}
    return sorted({join(cwd, name) if "/" in name else name for name in names for cwd in cwds})


class PythonLeads:
    """What a named script, Python or module leads to: its interpreter, and all that this could import."""

    def __init__(self, capture: Capture) -> None:
        self.capture, self.tree, self.env = capture, capture.tree, capture.env
        self.met = False

    def run(self, paths: List[str], opened: List[str]) -> None:
        for path in paths + opened:
            self.follow(join(self.tree.cwd, path))
        if self.met:
            user = [self.env.get("HOME", "") + "/.local", self.env.get("PYTHONUSERBASE", "")]
            for prefix in filter(None, user + self.env.get("PYTHONHOME", "").split(":")[:1]):
                self.environment(prefix)
            for folder in filter(None, self.env.get("PYTHONPATH", "").split(":")):
                self.packages(folder)
            if any("/" not in name and ".so" not in name for name in opened):
                self.packages(self.tree.cwd)

    def follow(self, path: str) -> None:
        if not self.capture.first("follow", path):
            return
        real = self.tree.find(path, "file")
        places = [path, join(path, "bin/python3"), join(path, "bin/python"), real or path]
        for match in (
            PYTHON.fullmatch(place)
            for place in places
            if self.tree.find(place, "file") or self.tree.find(place, "folder")
        ):
            if match:
                self.environment(match.group(1) + "/")
        if real:
            self.capture.queue.append(path)
            if MODULE.fullmatch(basename(real)) and not PYTHON.fullmatch(real):
                self.commands(["python3", "python", "/usr/bin/python3"])
            elif not self.capture.keep(real, False):
                self.script(real)

    def script(self, real: str) -> None:
        head = "".join(text(line) for _, line in self.capture.ranges.get(real, [])[:1] if line.startswith(b"#!"))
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
        if not prefix or not self.capture.first("environment", prefix):
            return
        self.met = True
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
        for child in self.tree.list(folder) if folder else []:
            if (
                dirname(child).endswith("-packages")
                or child.endswith((".py", ".so"))
                or self.tree.find(join(child, "__init__.py"), "file")
            ):
                self.capture.walk(child)


def describe_machine(root: str) -> Dict[str, Any]:
    def proc(name: str) -> str:
        """Up to the first blank line: one core stands for all."""
        real = tree.find("/proc/" + name, "file")
        with contextlib.suppress(OSError, KeyError), tree.open(real or "") as file:
            return text(b"".join(iter(lambda: file.readline().lstrip(b"\n"), b"")))
        return ""

    def first(pattern: str, content: str) -> str:
        return "".join(re.findall(pattern, content, re.MULTILINE | re.IGNORECASE)[:1])

    tree, here = Tree(root, "/", False), root == "/"
    cpu = proc("cpuinfo")
    return {
        "host": socket.gethostname() if here else "",
        "cwd": from_os(os.getcwd()) if here else "/",
        "env": {from_os(k): from_os(v) for k, v in sorted(os.environ.items()) if here and v and allowed(k)},
        "cpuVendor": first(r"^vendor_id\s*: (.*)", cpu),
        "cpuFlags": sorted(first(r"^(?:flags|features)\s*: (.*)", cpu).split()),
        "platform": first(r"^cpu\s*: (power[^ ,\n]*)", cpu).lower(),
        "kernel": first(r"^[0-9.]+", proc("sys/kernel/osrelease")),
        "gpuDriver": first(r"^NVRM.*? (\d+(?:\.\d+)+)(?: |$)", proc("driver/nvidia/version")),
        "kernelModules": sorted(line.split()[0] for line in proc("modules").splitlines()),
    }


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


def job_settings(machine: Dict[str, Any]) -> List[Tuple[str, str]]:
    return [(name, expanded(value, machine)) for name, value in (one.split("=", 1) for one in RULES["job-settings"])]


def expanded(word: str, machine: Dict[str, Any]) -> str:
    """A variable that is not known stays, as $ORIGIN must."""
    known = dict(machine["env"], PWD=machine["cwd"])
    variable = r"\${(\w+)}|\$(\w+)|(?<![^:])~(?![^/])"
    return re.sub(variable, lambda match: str(known.get(match[1] or match[2] or "HOME", match[0])), word)


def job_programs(tree: Tree, machine: Dict[str, Any]) -> List[str]:
    """The files that the words of a job's line may mean."""
    cwds = [tree.cwd] + [join(tree.cwd, value) for name, value in job_settings(machine) if name == "PWD"]
    searches = [machine["env"]]
    searches += [{name: value} for name, value in job_settings(machine) if name == "PATH"]
    paths: List[str] = []
    for word in (expanded(word, machine) for word in RULES["job-programs"]):
        paths += [join(cwd, word) for cwd in cwds]
        for search in [] if "/" in word else searches:
            paths += filter(None, [tree.which(word, search)])
        searches += [{"PATH": dirname(word)}] if "/" in word else []
    return [path for path in paths if tree.find(path, "file")]


def leads_of_job(capture: Capture, machine: Dict[str, Any]) -> List[str]:
    for name, value in job_settings(machine):
        if name != "PWD":
            capture.setting(name, value)
    helpers: List[str] = []
    for path in job_programs(capture.tree, machine):
        capture.walk(path)
        for pattern in RULES["job-helpers"]:
            helpers += capture.tree.glob(join(dirname(capture.tree.find(path, "file") or ""), pattern))
    return helpers


def save(tree: Tree, machine: Dict[str, Any], paths: List[str], run: Optional[Dict[str, Any]], options: Any) -> None:
    capture = Capture(tree, machine["env"])
    touched = leads_of_run(run, capture) if run else leads_of_job(capture, machine)
    opened = RULES["opened"] + [from_os(name) for name in options.dlopen]
    PythonLeads(capture).run([] if run else paths + job_programs(tree, machine), opened)
    capture.run(paths, opened + touched)
    capture.add_fingerprints()
    capture.take_records(paths)
    content = capture.pack({"ldsnap": 1, "paths": paths, "caveats": [], "machine": machine}, run)
    if options.pipe:
        sys.stdout.write("\nldscope-begin\n%sldscope-end\n" % base64.encodebytes(content).decode())
    else:
        target = options.output.replace("{host}", socket.gethostname())
        write_whole(target, content)
        print("wrote %a (%d kB)" % (target, len(content) // 1000), file=sys.stderr)


def record(command: List[str], options: Any) -> int:
    """Returns the command's status, so that a job script goes on as it would have."""
    if not command or options.root or options.paths:
        sys.exit("ldscope collector: --run takes a command, and neither paths nor --root")
    if not options.pipe:
        target = options.output.replace("{host}", socket.gethostname())
        os.makedirs(dirname(target) or ".", exist_ok=True)
        require_replaceable(target)
        place = target if os.path.exists(target) else dirname(target) or "."
        if target == "-" or os.path.isdir(target) or not os.access(place, os.W_OK):
            sys.exit("ldscope collector: cannot write %a; nothing was run" % target)
    machine = describe_machine("/")
    run = Recorder(command, options.pipe).record()
    if run["cutShort"] and not options.pipe:
        print(
            "ldscope collector: the temporary folder filled up, so the record is incomplete",
            file=sys.stderr,
        )
    programs = sorted({run["program"], *(seen["program"] for seen in run["sightings"])})
    save(Tree("/", machine["cwd"], options.pipe), machine, programs, run, options)
    return int(run["status"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders; default: the mpirun on PATH")
    parser.add_argument("-o", "--output", default="{host}.ldsnap", metavar="FILE", help="default: %(default)s")
    parser.add_argument("--root", metavar="DIR", help="take this folder as / and leave out this machine's variables")
    parser.add_argument("--dlopen", action="append", default=[], metavar="FILE", help="also take what this leads to")
    parser.add_argument("--pipe", action="store_true", help="print it as text, for ldscope --ssh and --via")
    parser.add_argument("--run", nargs="+", metavar="WORD", help="run all that follows, and record what it loads")
    own = (sys.argv + ["--run"]).index("--run")
    options, command = parser.parse_args(sys.argv[1:own]), sys.argv[own + 1 :]
    if own < len(sys.argv):
        sys.exit(record(command[1:] if command[:1] == ["--"] else command, options))
    root = os.path.realpath(options.root or "/")
    machine = describe_machine(root)
    tree = Tree(root, machine["cwd"], options.pipe)
    if RULES["job-programs"] and not options.paths:
        options.paths = job_programs(tree, machine)
        if not options.paths:
            sys.exit("ldscope collector: in the job's line, %a is not found" % RULES["job-programs"][0])
    given = options.paths or ["/" if options.root else shutil.which("mpirun") or ""]
    if not all(given):
        sys.exit("ldscope collector: no mpirun is on PATH, so name the program, library or folder to examine")
    paths = [join(machine["cwd"], from_os(os.path.expanduser(path))) for path in given]
    for index, (name, path) in enumerate(zip(given, paths)):
        if not tree.find(path, "file") and not tree.find(path, "folder"):
            found = None if "/" in name else tree.which(from_os(name), machine["env"])
            if not found:
                sys.exit("ldscope collector: %a: no such file or folder, or no permission to reach it" % path)
            paths[index] = found
    save(tree, machine, paths, None, options)


if __name__ == "__main__":
    try:
        main()
    except OSError as failure:
        sys.exit("ldscope collector: %s" % failure)
    except KeyboardInterrupt:
        sys.exit(130)
