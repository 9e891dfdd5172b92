"""What is kept of package managers' records."""

import contextlib
import json
import subprocess
from posixpath import basename, dirname, join, normpath
from typing import Any, List, Set

from .capture import Capture
from .names import stem, text
from .rpm import query_rpm_file
from .rules import LARGEST_TEXT, RULES, named


class Record:
    """What is kept of a package manager's file: some fields or lines, in the file's own format."""

    FIELDS, LINES, LISTS = named("record-fields"), named("record-lines"), named("record-lists")
    SOUGHT, SECRETS = named("record-paths"), named("record-secrets")
    VARIANTS = named("record-variants")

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
            keys = self.VARIANTS if key == "parameters" else self.FIELDS
            return {name: self.fields(item, name) for name, item in value.items() if keys.fullmatch(name)}
        if isinstance(value, list):  # The first of a list of files stays, and shows that there are any.
            items = value[:1] + list(filter(self.matters, value[1:])) if self.LISTS.fullmatch(key) else value
            return [self.fields(item, "") for item in items]
        return self.SECRETS.sub("_", value) if isinstance(value, str) and ":" in value else value

    def matters(self, item: Any) -> bool:
        listed = str(item.get("_path") if isinstance(item, dict) else item).partition(",sha256=")[0].strip('",')
        if listed.rpartition("/")[2].partition(".so")[0] in self.stems:  # stem(), for a million lines
            return True
        path = self.folders and self.SOUGHT.search("/" + listed) and normpath(join(dirname(dirname(self.path)), listed))
        return bool(path) and any(str(path).startswith(join(folder, "")) for folder in self.folders)


def take_records(capture: Capture, paths: List[str]) -> None:
    """Those of the package managers that may own the files."""
    folders = list(filter(None, (capture.tree.find(path, "folder") for path in paths)))
    stems = set(map(stem, capture.wanted().union(capture.elves)))
    above: Set[str] = set()
    for folder in folders + [dirname(real) for real in capture.elves]:
        while folder not in above:
            above.add(folder)
            folder = dirname(folder)
    places = [place for place in RULES["records"] if RULES["digests"] or not place.endswith(".md5sums")]
    found = (path for folder in above for place in places for path in capture.tree.glob(join(folder, place)))
    for real in filter(None, {capture.tree.find(path, "file") for path in found}):
        entry = capture.tree.entries[real]
        with contextlib.suppress(OSError), capture.tree.open(real) as file:
            if entry["size"] <= LARGEST_TEXT:
                kept = Record(real, stems, folders).reduced(file.read(entry["size"]))
                entry["size"], capture.ranges[real] = len(kept), [(0, kept)] if kept else []
    for real in filter(None, {capture.tree.find(path, "file") for path in RULES["rpm-records"]}):
        with contextlib.suppress(OSError, ImportError, subprocess.TimeoutExpired):
            kept = query_rpm_file(real, capture.tree.on_disk[real], Record(real, stems, folders).matters)
            if kept:  # An rpm that was built without this format prints nothing.
                capture.tree.entries[real]["size"], capture.ranges[real] = len(kept), [(0, kept)]
