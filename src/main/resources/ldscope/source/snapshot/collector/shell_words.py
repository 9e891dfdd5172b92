"""Splits shell code, as far as a snapshot needs it."""

import re
from typing import List


TOKEN = re.compile(
    r"""(?s)#[^\n]*|((?:\\.|\$\((?:[^()]|\([^()]*\))*\)|\${[^}]*}|`[^`]*`|"(?:\\.|[^"\\])*"|'[^']*'"""
    r"""|[^\s;&|()<>"'\\])+)|([\n;&|()])"""
)


def commands(code: str) -> List[List[str]]:
    """The words of each, with their quotes."""
    found: List[List[str]] = [[]]
    for word, operator in TOKEN.findall(code.replace("\\\n", "")):
        found[-1] += [word] if word else []
        found += [[]] if operator else []
    return [words for words in found if words]


def unquoted(word: str) -> str:
    return re.sub(
        r"""(?s)\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)\"""",
        lambda part: part[1] or part[2] or re.sub(r'\\([$`"\\])', r"\1", part[3] or ""),
        word,
    )
