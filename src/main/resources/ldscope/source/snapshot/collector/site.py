"""Stores what a site's modules do, as SiteCapture.java does."""

import contextlib
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from posixpath import join
from typing import Any, Callable, Dict, Iterable, List, Optional, Set, Tuple

from .capture import Capture
from .environ import allowed, is_secret, relevant
from .module_tool import Module, ModuleTool, State
from .names import from_os
from .rules import RULES

NOT_ASKED = "the snapshot was taken without it; take one with --modules"


def means(typed: str, name: str) -> bool:
    return name.startswith(join(typed, "")) or name == typed or fnmatchcase(name, typed)


def loaded(variables: Dict[str, str]) -> List[str]:
    return list(filter(None, variables.get("LOADEDMODULES", "").split(":")))


def folders_of(module: Module) -> List[str]:
    """Those that it adds to a search path, but for the system's."""
    lines = re.findall(
        r"(?m)^\s*(?:pre|ap)pend.path\W.*?\b(?:|LD_LIBRARY_|LIBRARY_|PYTHON|CMAKE_PREFIX_)PATH\b(.*)", module.shown
    )
    named = (os.path.normpath(path) for line in lines for path in re.findall(r"(?<![\w.])/[^\s\":{}]+", line))
    folders = (
        path if re.search("/(s?bin|lib)[^/]*(/|$)", path) else join(path, lib)
        for path in named
        for lib in ("lib", "lib64")
    )
    return sorted({path for path in folders if not re.match("(/usr(/local)?)?/(s?bin|lib)", path)})


def prefixes_of(module: Module) -> Set[str]:
    return {re.sub("/(s?bin|lib(64)?(/python[^/]*/site-packages)?)$", "", path) for path in folders_of(module)}


def each(work: Callable[[Any], Any], items: Iterable[Any]) -> List[Any]:
    """A login node has hundreds of cores, and is shared."""
    with ThreadPoolExecutor(min(8, (os.cpu_count() or 1) + 1)) as pool:
        return list(pool.map(work, items))


class Site:
    """The modules of this machine, and the shell of the script that is being followed."""

    def __init__(self, capture: Capture, tool: ModuleTool) -> None:
        self.capture, self.tool = capture, tool
        self.shell = {name: value for name, value in os.environ.items() if value}
        self.now: Optional[Dict[str, str]] = self.shell  # unknown after a command with no answer
        self.steps: List[Dict[str, Any]] = []
        self.met = set(loaded(self.shell))
        self.typed: Set[str] = set()
        self.states: Dict[Tuple[str, ...], State] = {}

    def trusts(self, path: str) -> bool:
        """What is on the caller's own MODULEPATH, and what the caller owns, with every file in it."""
        known = (shell.get("MODULEPATH", "").split(":") for shell in (self.shell, self.now or {}))
        if RULES["run-setup"] or not os.path.exists(path) or any(path.rstrip("/") in folders for folders in known):
            return True
        below = (join(top, name) for top, folders, files in os.walk(path, followlinks=True) for name in folders + files)
        with contextlib.suppress(OSError):
            return os.stat(path).st_uid == os.geteuid() and all(os.stat(one).st_uid == os.geteuid() for one in below)
        return False

    def run(self, words: List[str]) -> Dict[str, str]:
        """One command of a script. Returns the variables that it changed."""
        before, names = self.now, [word for word in words if not word.startswith("-")]
        self.typed.update(names[1:])
        if before is None or not all(self.trusts(word) for word in names if word.startswith("/") or ".." in word):
            self.now = None
            return {}
        state = self.tool.after(before, words)
        self.steps.append(
            dict(state._asdict(), before=relevant(before), command=names, variables=self.kept(state, True))
        )
        self.now = None if state.unanswered else state.variables or before
        self.met.update(loaded(state.variables))
        return {name: from_os(value) for name, value in state.variables.items() if value != before.get(name)}

    def kept(self, state: State, with_places: bool) -> Dict[str, str]:
        return {
            name: from_os(value)
            for name, value in state.variables.items()
            if allowed(name)
            or name in RULES["module-variables"]
            or (
                with_places
                and re.fullmatch(r"[A-Za-z]\w*=/[^:@]*", name + "=" + value)
                and value != self.shell.get(name)
                and not is_secret(name)
            )
        }

    def alone(self, lineage: Tuple[str, ...]) -> State:
        """A shell with only these modules, each the parent of the next."""
        if lineage not in self.states and not lineage:
            self.states[()] = (
                self.tool.after(self.shell, ["purge"]) if loaded(self.shell) else State(self.shell, "", "")
            )
        elif lineage not in self.states:
            before = self.alone(lineage[:-1])
            self.states[lineage] = (
                self.tool.after(before.variables, ["load", lineage[-1]]) if before.variables else before
            )
        return self.states[lineage]

    def available(self, parents: Tuple[str, ...]) -> List[Tuple[str, List[str]]]:
        shell = self.alone(parents).variables
        return self.tool.available(shell) if shell else []

    def listed(self) -> List[Module]:
        """Level by level: a module that adds to MODULEPATH is the parent of what is there."""
        found: List[Module] = []
        seen: Set[str] = set()
        level: List[Tuple[str, ...]] = [()]
        while level:
            chunks = []
            for parents, listing in zip(level, each(self.available, level)):
                names = list(dict.fromkeys(name for folder, some in listing if folder not in seen for name in some))
                seen.update(folder for folder, _ in listing)
                chunks += [
                    (self.alone(parents).variables, parents, names[at : at + 100]) for at in range(0, len(names), 100)
                ]
            modules = [module for some in each(lambda chunk: self.tool.show(*chunk), chunks) for module in some]
            level = [
                one.lineage for one in modules if re.search(r"pend.path.*\bMODULEPATH\b|\bmodule\s+use\s", one.shown)
            ]
            found += modules
        return found

    def wanted(self, modules: List[Module], folders: List[str], missed: Set[str]) -> Set[Tuple[str, ...]]:
        """Those that a shell had or asked for, that serve an examined folder, or that have what is missed."""
        found: Set[Tuple[str, ...]] = set()
        examined = [join(os.path.realpath(folder), "") for folder in folders]
        for module in modules:
            name, own = module.lineage[-1], [join(os.path.realpath(prefix), "") for prefix in prefixes_of(module)]
            if (
                any(means(typed, name) for typed in RULES["whole-modules"])
                or self.met.issuperset(module.lineage[:-1])
                and (name in self.met or any(means(typed.split("/")[0], name) for typed in self.typed))
                or any(one.startswith(other) or other.startswith(one) for one in own for other in examined)
                or any(missed.intersection(names_in(folder)) for folder in folders_of(module) if missed)
            ):
                found.update(module.lineage[: end + 1] for end in range(len(module.lineage)))
                for prefix in own:
                    self.capture.tree.list(prefix)
        return found

    def store(self, folders: List[str], commands_missed: Set[str]) -> List[str]:
        """Returns the folders of the modules that are taken whole."""
        answers = []
        try:
            modules = self.listed()
        except TimeoutError:
            # Part of a list would pass for the whole. Unless modules were asked for, the snapshot goes without.
            if RULES["whole-modules"]:
                raise
            modules = []
        whole = [one for one in modules if any(means(typed, one.lineage[-1]) for typed in RULES["whole-modules"])]
        taken = sorted({path for one in whole for path in folders_of(one) if self.capture.tree.find(path, "folder")})
        for folder in taken:
            self.capture.walk(folder)
        self.capture.drain()
        missed = commands_missed | self.capture.missed()
        wanted = self.wanted(modules, folders, missed)
        each(self.alone, sorted(wanted))
        for lineage, file, shown in modules:
            state = self.alone(lineage) if lineage in wanted else State({}, "", NOT_ASKED)
            is_met = lineage[-1] in self.met
            changed = dict(
                sorted(self.kept(state, is_met).items() - self.kept(self.alone(lineage[:-1]), is_met).items())
            )
            answers.append(dict(state._asdict(), name=lineage[-1], parents=lineage[:-1], file=file, variables=changed))
            if state.refused:
                answers[-1]["needs"] = re.findall(
                    r"(?m)^(?:module\s+)?(?:load|depends.on|always.load)\W+([^\s\"]+)", shown
                )
            self.capture.set_up(relevant(changed))
            self.capture.queue += [
                join(folder, name)
                for folder in changed.get("PATH", "").split(":")
                for name in missed.intersection(names_in(folder))
            ]
        contents = {"modules": 1, "bare": self.kept(self.alone(()), False), "answers": answers, "steps": self.steps}
        self.capture.put("/.ldscope/modules.json", json.dumps(contents, ensure_ascii=False).encode("utf-8", "replace"))
        return taken


def names_in(folder: str) -> List[str]:
    """Without a trace in the snapshot."""
    with contextlib.suppress(OSError, ValueError):
        return os.listdir(folder)
    return []
