"""What the words of a job lead to."""
import re
from posixpath import dirname, join
from typing import Any, Dict, List, Tuple

from .capture import Capture
from .rules import RULES
from .tree import Tree


def job_settings(machine: Dict[str, Any]) -> List[Tuple[str, str]]:
    return [(name, expanded(value, machine)) for name, value in (one.split("=", 1) for one in RULES["job-settings"])]


def expanded(word: str, machine: Dict[str, Any]) -> str:
    """A variable that is not known stays, as $ORIGIN must."""
    known = dict(machine["env"], PWD=machine["cwd"])
    variable = r"\${(\w+)}|\$(\w+)|(?<![^:])~(?![^/])"
    return re.sub(variable, lambda match: str(known.get(match[1] or match[2] or "HOME", match[0])), word)


def job_programs(tree: Tree, machine: Dict[str, Any]) -> List[str]:
    """The files that the words of a job's line may mean."""
    cwds = [tree.cwd] + [join(tree.cwd, value) for name, value in job_settings(machine) if name == "PWD"]
    searches = [machine["env"]]
    searches += [{name: value} for name, value in job_settings(machine) if name == "PATH"]
    paths: List[str] = []
    for word in (expanded(word, machine) for word in RULES["job-programs"]):
        paths += [join(cwd, word) for cwd in cwds]
        for search in [] if "/" in word else searches:
            paths += filter(None, [tree.which(word, search)])
        searches += [{"PATH": dirname(word)}] if "/" in word else []
    return [path for path in paths if tree.find(path, "file")]


def leads_of_job(capture: Capture, machine: Dict[str, Any]) -> List[str]:
    for name, value in job_settings(machine):
        if name != "PWD":
            capture.setting(name, value)
    helpers: List[str] = []
    for path in job_programs(capture.tree, machine):
        capture.walk(path)
        for pattern in RULES["job-helpers"]:
            helpers += capture.tree.glob(join(dirname(capture.tree.find(path, "file") or ""), pattern))
    return helpers
