"""The variables that bear on loading. No other is kept, so no secret can reach a snapshot."""

from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Dict

from .names import from_os, text
from .rules import RULES

USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def is_secret(name: str) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in RULES["secret"])


@lru_cache(None)
def allowed(name: str) -> bool:
    kept = RULES["variables"]
    barred = is_secret(name) or any(fnmatchcase(name.lower(), pattern) for pattern in RULES["per-job"])
    return name in kept or any(fnmatchcase(name, pattern) for pattern in kept) and not barred


def relevant(variables: Dict[str, str]) -> Dict[str, str]:
    return {name: from_os(value) for name, value in variables.items() if allowed(name)}


def relevant_of_process(environ: Dict[bytes, bytes]) -> Dict[str, str]:
    return {text(name): text(value) for name, value in sorted(environ.items()) if value and allowed(text(name))}


def parse_environ(environ: bytes) -> Dict[bytes, bytes]:
    entries = (entry.partition(b"=") for entry in environ.split(b"\0"))
    return {name: value for name, _, value in entries if name}
