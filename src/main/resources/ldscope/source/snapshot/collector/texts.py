"""What is kept of a script, or of a configuration file that may hold secrets."""
import os
import re
from typing import BinaryIO, List, Tuple

from .rules import CUT_TO


# Of a script: the line that names its interpreter, and the imports that stand in no block and in no long string.
HEAD = re.compile(rb"#![^\n\0]*(\n'''exec' [^\n\0]*)?")
IMPORT = re.compile(
    rb'""".*?"""|' rb"'''.*?'''|\n((?:import|from) (?:[\w.,* \t]+|\\\r?\n){1,200}(?:\([^)]*\))?)", re.DOTALL
)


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
