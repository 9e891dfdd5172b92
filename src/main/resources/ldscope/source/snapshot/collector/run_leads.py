"""What a recorded run leads to."""

import os
import re
from posixpath import dirname, join
from typing import Any, Dict, List

from .capture import Capture


def leads_of_run(run: Dict[str, Any], capture: Capture) -> List[str]:
    """Every name and path that it touched, and wherever a program that its log only names may lie."""
    envs = [capture.env] + [seen["env"] for seen in run["sightings"]]
    for name, value in {variable for env in envs for variable in env.items()}:
        capture.setting(name, value)
    content = "\n".join({line for log in run["logs"] for line in log["lines"]})
    names = set(re.findall(r"(?m)^file=(.*?) \[\d+\];", content))
    names.update(re.findall(r"(?m)^(?:trying file=|calling init: )(.+)", content))
    names.update(file["path"] for seen in run["sightings"] for file in seen["mapped"])
    beside = {dirname(name) for name in names}
    for folders, source in re.findall(r"(?m)^search path=(.*)\t\t\((.*)\)", content):
        beside.update(folders.split(":"))
        if source in ("LD_LIBRARY_PATH", "--library-path"):
            capture.setting("LD_LIBRARY_PATH", folders)
    places = {folder for env in envs for folder in env.get("PATH", "/bin").split(":")}
    places |= {os.path.normpath(folder + "/../bin") for folder in beside if capture.tree.find(folder, "folder")}
    for program in set(re.findall(r"needed by -?(.*) \[", content)):
        names |= {program} if "/" in program else {join(place, program) for place in places}
    cwds = {capture.tree.cwd, *(seen["cwd"] for seen in run["sightings"])}
    return sorted({join(cwd, name) if "/" in name else name for name in names for cwd in cwds})
