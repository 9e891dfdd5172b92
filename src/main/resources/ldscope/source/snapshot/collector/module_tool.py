"""Lmod or Environment Modules. Each prints what a shell is to do, which is read and never run."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from typing import Any, Callable, Dict, List, NamedTuple, Tuple

from .names import text
from .shell_words import commands, unquoted

PLAIN_OUTPUT = dict(LMOD_REDIRECT="no", LMOD_PAGER="none", LMOD_COLORIZE="no", LMOD_TERM_WIDTH="1000", TERM="dumb")
PLAIN_OUTPUT.update(MODULES_PAGER="", MODULES_COLOR="never", MODULES_REDIRECT_OUTPUT="0")
HEADING = re.compile(r"(?m)^\s*(/.*):[ \t]*$")
# A shell's variables after a command; or why the tool refuses it, or why that is not known.
State = NamedTuple("State", [("variables", Dict[str, str]), ("refused", str), ("unanswered", str)])
Module = NamedTuple("Module", [("lineage", Tuple[str, ...]), ("file", str), ("shown", str)])


def find_module_tool() -> List[str]:
    """Before release 4.1, Environment Modules named only its home."""
    home = os.environ.get("MODULESHOME")
    places = [os.environ.get("LMOD_CMD"), os.environ.get("MODULES_CMD")]
    for path in places + ([home + "/bin/modulecmd", "/usr/bin/modulecmd"] if home else []):
        if path and os.path.isfile(path):
            return [path] if os.access(path, os.X_OK) else ["tclsh", path]
    return []


def evaluated(code: str, before: Dict[str, str], failed: bool, messages: str) -> State:
    """The shell after this code: assignments are read, and aliases and functions passed over."""
    variables, depth = dict(before), 0
    for raw in commands(code):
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
    if failed or ":ERROR:" in messages:
        error = re.sub(r"(?s)^.*?(?:detected the following error|ERROR):\s*", "", messages, count=1)
        cause = re.split(r"\n\s*\n|\n\s*(?:ERROR|HINT):|While processing|Please check|\n\s*while executing", error)[0]
        return State({}, " ".join(cause.split())[:240] or "the module tool fails without a word", "")
    return State({name: value for name, value in variables.items() if value}, "", "")


class ModuleTool:
    """A call that takes too long raises TimeoutError."""

    def __init__(self, program: List[str], report: Callable[[], None]) -> None:
        self.program, self.report, self.has_hung = program, report, False
        seconds = os.environ.get("LDSCOPE_MODULE_TIMEOUT") or "20"
        if not re.fullmatch(r"[1-9]\d{0,5}", seconds):
            sys.exit("ldscope collector: LDSCOPE_MODULE_TIMEOUT must be a number of seconds, and is %a" % seconds)
        self.seconds = int(seconds)

    def ask(self, shell: Dict[str, str], words: List[str]) -> Tuple[int, str, str]:
        """Its status, the shell's code, and its messages."""
        self.report()
        env = {**shell, **PLAIN_OUTPUT}
        for name in "LD_PRELOAD", "LD_AUDIT":  # What a module preloads is examined, and so is not to run.
            env.pop(name, None)
        line = [*self.program, "sh", *(os.fsdecode(word.encode()) for word in words)]
        pipes: Dict[str, Any] = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        with subprocess.Popen(line, env=env, start_new_session=True, **pipes) as tool:
            try:
                code, messages = tool.communicate(timeout=self.seconds)
                return tool.returncode, os.fsdecode(code), text(messages)
            except subprocess.TimeoutExpired:
                self.has_hung = True
                with contextlib.suppress(OSError):
                    os.killpg(tool.pid, signal.SIGKILL)
        raise TimeoutError(
            "the module tool gave no answer in %d seconds (LDSCOPE_MODULE_TIMEOUT allows more)" % self.seconds
        )

    def after(self, before: Dict[str, str], words: List[str]) -> State:
        if self.has_hung and "LMOD_CMD" in os.environ:
            # To word its refusal of an unknown name, Lmod evaluates every modulefile, and so the one that hangs. For an
            # expert it does not. It also lets an expert mix rival families, so only a failure is taken from that.
            state = self.answer(dict(before, LMOD_EXPERT="1"), words)
            if not state.variables:
                return state
        return self.answer(before, words)

    def answer(self, before: Dict[str, str], words: List[str]) -> State:
        try:
            status, code, messages = self.ask(before, words)
        except TimeoutError as silence:
            return State({}, "", str(silence))
        return evaluated(code, before, status != 0, messages)

    def available(self, shell: Dict[str, str]) -> List[Tuple[str, List[str]]]:
        """Each folder of MODULEPATH, with the names in it."""
        parts = HEADING.split(self.ask(shell, ["-t", "avail"])[2])
        name = r"(?m)^(?!.*[(<]@)[ \t]*([^\s(<-][^\s(<]*)(?<!/)[ \t]*(?:[(<].*)?$"
        return [(folder, re.findall(name, lines)) for folder, lines in zip(parts[1::2], parts[2::2])]

    def show(self, shell: Dict[str, str], parents: Tuple[str, ...], names: List[str]) -> List[Module]:
        """A modulefile that fails or hangs ends the call, so the rest are asked for again."""
        shown: Dict[str, Module] = {}
        try:
            parts = HEADING.split(self.ask(shell, ["show", *names])[2])
            for file, lines in zip(parts[1::2], parts[2::2]):
                fitting = [name for name in names if file.endswith(("/" + name, "/" + name + ".lua"))]
                if fitting:
                    name = max(fitting, key=len)
                    shown[name] = Module((*parents, name), file, lines)
            rest = [name for name in names if name not in shown]
            again = [rest[:1], rest[1:]]
        except TimeoutError:
            again = [[name] for name in names]
        if len(names) > 1:
            for part in filter(None, again):
                shown.update((module.lineage[-1], module) for module in self.show(shell, parents, part))
        return [shown.get(name, Module((*parents, name), "", "")) for name in names]
