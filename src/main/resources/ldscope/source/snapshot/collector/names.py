"""How the names of files are spelled."""

import os
from posixpath import basename


def text(raw: bytes) -> str:
    return raw.decode("utf-8", "replace")


def from_os(name: str) -> str:
    return text(os.fsencode(name))


def inside(folder: str, name: str) -> str:
    """join(), for a million calls."""
    return folder + name if folder.endswith("/") else folder + "/" + name


def stem(path: str) -> str:
    return basename(path).split(".so")[0]
