"""What a line that starts with `module` or `ml` asks of the module tool."""

import re
from posixpath import join
from typing import List


CHANGES_MODULES = re.compile(r"(try-)?(load|add)|unload|rm|del|remove|swap|switch|purge|reset|restore|(un)?use")
MODULE_OPTIONS = {"--force", "-f", "-a", "--append", "--prepend", "--auto", "--no-auto", "--latest"}


def module_commands(line: List[str], cwd: str) -> List[List[str]]:
    """Those that change a shell, each as the words after `module`, with absolute paths."""
    words = [word for word in line[1:] if not word.startswith("-") or word in MODULE_OPTIONS]
    verb = next((word for word in words if not word.startswith("-")), "")
    if CHANGES_MODULES.fullmatch(verb):
        folders = [word for word in words if verb.endswith("use") and word != verb and not word.startswith("-")]
        return [[join(cwd, word) if word.startswith(("./", "../")) or word in folders else word for word in words]]
    if line[0] != "ml" or verb in ("list", "av", "avail", "spider", "show"):
        return []
    gone = [word[1:] for word in line[1:] if re.match(r"-[^-].", word)]
    lines = ["module", "unload", *gone], ["module", "load", *words]
    return [command for long in lines if long[2:] for command in module_commands(long, cwd)]
