"""What is kept of a script, or of a configuration file that may hold secrets."""

import os
import re
from typing import BinaryIO, List, Tuple

from .rules import CUT_TO, named

# Of a script: the line that names its interpreter, what changes sys.path, and the imports that stand in no block, or
# directly in an outermost if or try. A long string is matched so as to pass over it.
HEAD = re.compile(rb"(?:\xef\xbb\xbf)?#![^\n\0]*(\n'{3}exec' [^\n\0]*)?")
STATEMENT = re.compile(
    rb'""".*?"""|'
    rb"'{3}.*?'{3}|\n([ \t]*)(?=[^\s#)])("
    rb"(?:import|from) (?:[\w.,* \t]+|\\\r?\n|; ?(?=import |from )|; ?sys\.path[^;\n]*){1,200}(?:\([^)]*\))?"
    rb"|(?:sys\.(?:path|meta_path)(?:\.(?:insert|append|extend)\(|[\[\d:\]]* ?\+?=)|site\.addsitedir\()[^\n]*"
    rb"|try:|except\b|raise\b|else:|elif\b|if __name__|if\b(?! [\w.]*TYPE_CHECKING)|)",
    re.DOTALL,
)
OPENERS = (b"try:", b"except", b"else:", b"elif", b"if", b"if __name__")
WITHHELD = named("withheld-after", r"""(?im)(%s)(?![$`]|"[$`])(?:"[^"\n]*"|'[^'\n]*'|[^\s"';&|()`]+)""")


def script_lines(file: BinaryIO, path: str) -> List[Tuple[int, bytes]]:
    if not path.endswith(".py") and os.pread(file.fileno(), 2, 0) not in (b"#!", b"\xef\xbb"):
        return []
    content = file.read(1 << 20)
    head = HEAD.match(content)
    kept = [(0, head.group())] if head else []
    in_block, inner = False, b""
    for line in STATEMENT.finditer(b"\n" + content.replace(b"\0", b"\n").replace(b"\xef\xbb\xbf", b"\n\n\n")):
        indent, word = line.groups()
        if word is None:
            continue
        in_block = in_block if indent else word in OPENERS
        inner = inner if indent and inner else indent
        if word and (not indent or word.startswith(b"s") or (in_block and word not in OPENERS and indent == inner)):
            kept.append((line.start(1) - 1, indent + word))
    return kept


def cut(whole: bytes) -> bytes:
    kept = bytearray(b"\n" * len(whole))
    for line in CUT_TO.finditer(whole.decode("latin-1")):
        kept[line.start() : line.end()] = whole[line.start() : line.end()]
    return bytes(kept)


def withheld(code: str) -> str:
    """Without what may be a secret."""
    return WITHHELD.sub(r"\1${withheld}", code)
