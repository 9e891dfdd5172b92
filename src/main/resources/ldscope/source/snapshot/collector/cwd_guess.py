"""Where a process may have been that the log calls ./app, and that ended before /proc could show its folder."""

import contextlib
import glob
import os
import re
from itertools import chain, islice
from posixpath import dirname, join
from typing import List, Set

from .names import from_os

MOST_GUESSES = 2000


def likely_folders(names: Set[str], words: List[str], programs: List[str]) -> List[str]:
    """Tries those above the programs, those that the words or their scripts name, and those below this one."""
    lost = [name for name in names if "/" in name and not os.path.isfile(name.encode())]
    if not lost:
        return []
    texts = list(words)
    for word in words:
        with contextlib.suppress(OSError):
            if os.path.isfile(word):
                with open(word, "rb") as file:
                    texts.append(os.fsdecode(file.read(1 << 16).split(b"\0")[0]))
    typed = [word for one in texts for word in [one, *re.split(r"[\s;&|()'\"=:]+", one)]]
    above = [folder for program in programs for folder in (dirname(program), dirname(dirname(program)))]
    below = chain(glob.iglob("*/"), glob.iglob("*/*/"))
    folders = islice(chain(above, typed, [dirname(word) for word in typed], below), MOST_GUESSES)
    found = (one for one in folders if any(os.path.isfile(join(from_os(one), name).encode()) for name in lost))
    return sorted({from_os(os.path.abspath(folder)) for folder in found})
