"""What is kept of an ELF file."""

import contextlib
import re
import struct
from typing import BinaryIO, Dict, Iterator, List, Tuple

from .names import text
from .rules import COMPONENTS, HOST, LARGEST_SCANNED, LARGEST_TABLE, OPENED_FOLDER, OPENED_LIBRARY, RULES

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
