"""Asks the site's module tool, and stores its answers as SiteCapture.java does."""
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from posixpath import join
from typing import Any, Callable, Dict, Iterable, List, NamedTuple, Optional, Set, Tuple

from .capture import Capture
from .rules import RULES, allowed, from_os, is_secret, text
from .words import commands, unquoted


PLAIN_OUTPUT = dict(LMOD_REDIRECT="no", LMOD_PAGER="none", LMOD_COLORIZE="no", LMOD_TERM_WIDTH="1000", TERM="dumb")
PLAIN_OUTPUT.update(MODULES_PAGER="", MODULES_COLOR="never", MODULES_REDIRECT_OUTPUT="0")
NOT_ASKED = "the snapshot was taken without it; take one with --modules"
HEADING = re.compile(r"(?m)^\s*(/.*):[ \t]*$")
# A shell's variables after a command; or why the tool refuses it, or why that is not known.
State = NamedTuple("State", [("variables", Dict[str, str]), ("refused", str), ("unanswered", str)])
Module = NamedTuple("Module", [("lineage", Tuple[str, ...]), ("file", str), ("shown", str)])


def module_tool() -> List[str]:
    """Before release 4.1, Environment Modules named only its home."""
    home = os.environ.get("MODULESHOME")
    places = [os.environ.get("LMOD_CMD"), os.environ.get("MODULES_CMD")]
    for path in places + ([home + "/bin/modulecmd", "/usr/bin/modulecmd"] if home else []):
        if path and os.path.isfile(path):
            return [path] if os.access(path, os.X_OK) else ["tclsh", path]
    return []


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
    """The tool prints what a shell is to do, and changes nothing. What it prints is read, and never run."""

    def __init__(self, capture: Capture, tool: List[str]) -> None:
        self.capture, self.tool = capture, tool
        self.shell = {name: value for name, value in os.environ.items() if value}
        seconds = os.environ.get("LDSCOPE_MODULE_TIMEOUT") or "20"
        if not re.fullmatch(r"[1-9]\d{0,5}", seconds):
            sys.exit("ldscope collector: LDSCOPE_MODULE_TIMEOUT must be a number of seconds, and is %a" % seconds)
        self.seconds = int(seconds)
        self.now: Optional[Dict[str, str]] = self.shell  # unknown after a command with no answer
        self.steps: List[Dict[str, Any]] = []
        self.met = set(loaded(self.shell))
        self.typed: Set[str] = set()
        self.states: Dict[Tuple[str, ...], State] = {}

    def ask(self, shell: Dict[str, str], words: List[str]) -> Optional[Tuple[int, str, str]]:
        self.capture.tree.report()
        # What a module preloads is examined, and so is not to run.
        env = {
            name: value for name, value in {**shell, **PLAIN_OUTPUT}.items() if name not in ("LD_PRELOAD", "LD_AUDIT")
        }
        pipes: Dict[str, Any] = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        with subprocess.Popen(
            [*self.tool, "sh", *(os.fsdecode(word.encode()) for word in words)],
            env=env,
            start_new_session=True,
            **pipes
        ) as tool:
            try:
                code, messages = tool.communicate(timeout=self.seconds)
                return tool.returncode, os.fsdecode(code), text(messages)
            except subprocess.TimeoutExpired:
                with contextlib.suppress(OSError):
                    os.killpg(tool.pid, signal.SIGKILL)
                return None

    def after(self, before: Dict[str, str], words: List[str]) -> State:
        reply = self.ask(before, words)
        if not reply:
            return State(
                {},
                "",
                "the module tool gave no answer in %d seconds (LDSCOPE_MODULE_TIMEOUT allows more)" % self.seconds,
            )
        variables, depth, failed = dict(before), 0, reply[0] != 0 or ":ERROR:" in reply[2]
        for raw in commands(reply[1]):
            line = [unquoted(word) for word in raw]
            depth += raw.count("{")
            if depth:
                depth -= raw.count("}")
            elif re.match(r"\w+=", line[0]):
                variables.update([line[0].partition("=")[::2]])
            elif line[0] == "unset":
                variables.update(dict.fromkeys(line[1:], ""))
            elif line[0] in ("source", ".", "eval", "conda", "spack"):
                return State({}, "", "the module has the shell run " + " ".join(line[:2]))
            failed |= not depth and line in (["false"], ["test", "0", "=", "1"])
        if failed:
            error = re.sub(r"(?s)^.*?(?:detected the following error|ERROR):\s*", "", reply[2], count=1)
            cause = re.split(r"\n\s*\n|\n\s*(?:ERROR|HINT):|While processing|\n\s*while executing", error)[0]
            return State({}, " ".join(cause.split())[:240] or "the module tool fails without a word", "")
        return State({name: value for name, value in variables.items() if value}, "", "")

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
        state = self.after(before, words)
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
            self.states[()] = self.after(self.shell, ["purge"]) if loaded(self.shell) else State(self.shell, "", "")
        elif lineage not in self.states:
            before = self.alone(lineage[:-1])
            self.states[lineage] = self.after(before.variables, ["load", lineage[-1]]) if before.variables else before
        return self.states[lineage]

    def available(self, parents: Tuple[str, ...]) -> List[Tuple[str, List[str]]]:
        shell = self.alone(parents).variables
        parts = HEADING.split((shell and self.ask(shell, ["-t", "avail"]) or (0, "", ""))[2])
        name = r"(?m)^(?!.*[(<]@)[ \t]*([^\s(<-][^\s(<]*)(?<!/)[ \t]*(?:[(<].*)?$"
        return [(folder, re.findall(name, lines)) for folder, lines in zip(parts[1::2], parts[2::2])]

    def show(self, parents: Tuple[str, ...], names: List[str]) -> List[Module]:
        """A modulefile that fails or hangs ends the call, so the rest are asked for again."""
        reply = self.ask(self.alone(parents).variables, ["show", *names])
        parts, shown = HEADING.split(reply[2] if reply else ""), {}
        for file, lines in zip(parts[1::2], parts[2::2]):
            for name in sorted((name for name in names if file.endswith(("/" + name, "/" + name + ".lua"))), key=len)[
                -1:
            ]:
                shown[name] = Module((*parents, name), file, lines)
        rest = [name for name in names if name not in shown] if names[1:] else []
        for part in filter(None, [rest[:1], rest[1:]] if reply else [[name] for name in rest]):
            shown.update((module.lineage[-1], module) for module in self.show(parents, part))
        return [shown.get(name, Module((*parents, name), "", "")) for name in names]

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
                chunks += [(parents, names[at : at + 100]) for at in range(0, len(names), 100)]
            modules = [module for some in each(lambda chunk: self.show(*chunk), chunks) for module in some]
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
        modules, answers = self.listed(), []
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


def relevant(variables: Dict[str, str]) -> Dict[str, str]:
    return {name: from_os(value) for name, value in variables.items() if allowed(name)}


def names_in(folder: str) -> List[str]:
    """Without a trace in the snapshot."""
    with contextlib.suppress(OSError, ValueError):
        return os.listdir(folder)
    return []
