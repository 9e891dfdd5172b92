"""What to take."""

import re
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
LARGEST_TABLE, LARGEST_TEXT, LARGEST_SCANNED = 256 << 20, 64 << 20, int(RULES["largest-scanned"][0])
