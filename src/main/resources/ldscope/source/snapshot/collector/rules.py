"""What to take, and how names are spelled."""
import os
import re
from fnmatch import fnmatchcase
from functools import lru_cache
from posixpath import basename
from typing import Dict, List, Pattern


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


def is_secret(name: str) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in RULES["secret"])


@lru_cache(None)
def allowed(name: str) -> bool:
    kept = RULES["variables"]
    barred = is_secret(name) or any(fnmatchcase(name.lower(), pattern) for pattern in RULES["per-job"])
    return name in kept or any(fnmatchcase(name, pattern) for pattern in kept) and not barred
