"""What the words of a job or of a script may lead to."""

import os
import re
from itertools import islice, product
from posixpath import basename, dirname, join, normpath
from typing import Dict, List, Optional, Set

from .capture import Capture
from .environ import USUAL_PATH, allowed, is_secret, relevant
from .environments import environment_places
from .module_words import module_commands
from .names import from_os, text
from .python_leads import PythonLeads
from .rules import RULES, named
from .scripts import withheld
from .shell_words import commands, unquoted
from .site import Site

NAMES_FILES, CHANGES_FOLDER = named("names-files"), named("changes-folder")
EXPANSION = re.compile(r"(\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|\${(?:[^{}]|{[^{}]*})*}|\$\w+|(?<![^:=])~(?![^/:]))")
SHELL = r"(ba|da|k|z|t?c)?sh"
RUNS_SCRIPTS = re.compile(r"source|\.|sbatch|qsub|" + SHELL)
SEEKS_FILES = re.compile(r"\[+|test|source|\.|.*(mpi|run|sh).*")
# ldscope knows what these do, and the commands in their functions are not the script's.
KNOWN_SET_UP = re.compile(
    r"/etc/(profile|bashrc|bash\.bashrc|csh\.\w+)|.*(/init/\w+|modules|lmod|conda|mamba|setup-env)(\.c?sh)?"
)
KEYWORDS = {"if", "then", "elif", "else", "do", "while", "until", "!", "{", "time", "exec"}
STARTS_NOTHING = {"echo", "printf", "test", "[", "[[", "case", "export", "local", "unset", "set", "grep", "sed", "awk"}
MOST_VALUES, MOST_WRAPPERS, LARGEST_SCRIPT = 8, 2, 1 << 20


def starts_anew(script: str) -> bool:
    """Whether its scheduler leaves the variables of the submitting shell behind."""
    if re.search(r"(?m)^#SBATCH.* --export[= ](?!ALL)", script):
        return True
    return "\n#PBS" in script and not re.search(r"(?m)^#PBS.* -V", script)


class Job:
    """It does not know which branch is taken, or which word is a program. So it takes each, with every value."""

    def __init__(self, capture: Capture, site: Optional[Site], here: bool) -> None:
        self.capture, self.tree, self.site = capture, capture.tree, site
        self.caller = {name: from_os(value) for name, value in os.environ.items() if here}
        self.values = {name: [value] for name, value in {"PATH": USUAL_PATH, **self.caller, **capture.env}.items()}
        self.cwds = [self.tree.cwd]
        self.programs: List[str] = []
        self.missed: Set[str] = set()
        self.asked: Set[str] = set()
        self.loops: Set[str] = set()
        self.uses_modules = False
        self.wrappers = 0  # how deep it is in scripts that were found on PATH

    def newest(self) -> Dict[str, str]:
        return relevant({name: values[0] for name, values in self.values.items()})

    def assign(self, name: str, values: List[str]) -> None:
        self.values[name] = list(dict.fromkeys(values + self.values.get(name, [])))[:MOST_VALUES]
        if NAMES_FILES.fullmatch(name) and (allowed(name) or not name.isupper() or name == "PREFIX"):
            for value, cwd in product(values, self.cwds):
                self.capture.set_up({name: re.sub(r"(?<![^:])(?=\.\.?(/|:|$))", lambda _: cwd + "/", value)})

    def expand(self, word: str, script: str) -> List[str]:
        parts = EXPANSION.split(unquoted(word))
        choices = [self.value_of(part, script) if at % 2 else [part] for at, part in enumerate(parts)]
        return ["".join(choice) for choice in islice(product(*choices), 4 * MOST_VALUES)]

    def value_of(self, expansion: str, script: str) -> List[str]:
        """A variable that is not known stays, as $ORIGIN must."""
        match = re.match(r"\${?(\w+)(?::?([-=+])(.*)}$)?", "$HOME" if expansion == "~" else expansion)
        if not match:
            self.follow(expansion.strip("$`")[expansion[0] == "$" :] if expansion[1] != "{" else "", script)
            own = re.search(r"\${?(0|BASH_SOURCE)", expansion)
            return [dirname(script)] if own else self.cwds if "pwd" in expansion else [expansion]
        self.asked.add(match[1])
        if match[1] in ("PWD", "SLURM_SUBMIT_DIR", "PBS_O_WORKDIR", "LS_SUBCWD", "SGE_O_WORKDIR"):
            return self.cwds
        other = self.expand(match[3], script) if match[2] else []
        known = self.values.get(match[1], [])
        return (other + [""] if match[2] == "+" else known + other) or ["" if allowed(match[1]) else expansion]

    def keep(self, path: str) -> str:
        """Whole, but for what may be a secret. Returns nothing if it was kept before."""
        real = self.tree.find(path, "file")
        if not real or self.tree.entries[real]["size"] > LARGEST_SCRIPT or not self.capture.first("script", real):
            return ""
        try:
            with self.tree.open(real) as file:
                content = file.read(LARGEST_SCRIPT)
        except OSError:
            return ""
        code = "" if b"\0" in content else withheld(text(content))
        if code:
            self.capture.put(real, code.encode())
        return code

    def script(self, path: str, is_sourced: bool) -> None:
        code = self.keep(path)
        self.capture.queue += ["/bin/sh", "/bin/bash"] if code else []
        if starts_anew(code) and self.values.get("LOADEDMODULES"):
            self.module(["module", "reset"])
        if path.endswith("/bin/activate") and self.tree.find(dirname(path) + "/../pyvenv.cfg", "file"):
            self.assign("PATH", [normpath(dirname(path)) + ":" + self.values["PATH"][0]])
        elif not KNOWN_SET_UP.fullmatch(path):
            # Another shell's variables end with it.
            own = None if is_sourced else (dict(self.values), self.cwds, self.site.now if self.site else None)
            # A here-document is mostly prose, whose quotes need not close.
            code = re.sub(
                r"(?ms)<<-?\s*['\"\\]?(\w+)['\"]?(.*?)^\s*\1$", lambda text: re.sub("['\"]", " ", text[2]), code
            )
            self.follow(re.sub(r"(?m)^#(SBATCH|PBS|!)", ": ", code), path)
            if own:
                self.values, self.cwds = own[0], own[1]
                if self.site:
                    self.site.now = own[2]

    def follow(self, code: str, script: str) -> None:
        for raw in commands(code):
            while raw and raw[0] in KEYWORDS:
                raw.pop(0)
            words = [self.expand(word, script) for word in raw]
            first = [values[0] for values in words]
            if first[:1] in (["module"], ["ml"]):
                self.modules(words, any(name in self.loops for word in raw for name in re.findall(r"\${?(\w+)", word)))
            elif first[:1] == ["for"] and words[3:]:
                self.loops.add(first[1])
                self.values[first[1]] = [
                    path for values in words[3:] for word in values[0].split() for path in self.matches(word)
                ] or [""]
            else:
                self.command(words, script)

    def matches(self, word: str) -> List[str]:
        return [path for cwd in self.cwds for path in self.tree.glob(join(cwd, word))] if "*" in word else [word]

    def command(self, words: List[List[str]], script: str) -> None:
        before: List[str] = []
        for values in words:
            option = re.match(r"(--[\w-]+)=", values[0])
            if option:
                before, values = before + [option[1]], [value[option.end() :] for value in values]
            settings = [part.partition("=") for value in values for part in re.split(r",(?=\w+=)", value)]
            names = {name for name, equals, _ in settings if equals and re.fullmatch(r"\w+", name)}
            for name in names:
                self.set(name, [value for other, _, value in settings if other == name])
            if not names:
                for value in values:
                    self.word(value, before, script)
                before.append(values[0])

    def set(self, name: str, values: List[str]) -> None:
        if name == "MODULEPATH":
            for folder in values[0].split(":"):
                if folder.startswith("/") and folder not in self.values.get(name, [""])[0].split(":"):
                    self.module(["module", "use", folder])
        else:
            self.assign(name, values)

    def word(self, word: str, before: List[str], script: str) -> None:
        previous = basename(before[-1]) if before else ""
        if re.fullmatch(r"-\w*c|--wrap|eval", previous) and " " in word:
            return self.follow(word, script)
        if NAMES_FILES.fullmatch(previous):
            return self.assign(previous, [word])
        if re.search(r"\b(activate|(conda|mamba|pixi|uv) run)\b", " ".join(before + [word])):
            self.environment(word if before[1:] and word != "activate" else "base")
        if previous in ("-B", "--bind"):
            self.assign("PREFIX", [bind.split(":")[0] for bind in word.split(",")])
        if basename(word) in ("apptainer", "singularity"):  # An image's library path often has an empty entry.
            self.capture.search(self.cwds[0])
        if previous == "-m" and re.fullmatch(r"[\w.]+", word):
            self.python(self.programs[-MOST_VALUES:], [word])
        if CHANGES_FOLDER.fullmatch(previous):
            self.enter(word, previous.endswith(("path", "prefix")))
        if not word or word.startswith("-") or "$" in word or "\n" in word:
            return None
        # What is looked for stays in the snapshot as a name. In a typed line, it may be a secret.
        paths = [join(cwd, word) for cwd in self.cwds]
        is_sought = "/" in word and (script or not before) or script and SEEKS_FILES.fullmatch("".join(before[:1]))
        if not (is_sought or re.match(r"\.{0,2}/", word) or word.endswith((".py", ".sh"))):
            paths = [path for path in paths if os.path.lexists(os.fsencode(self.tree.on_disk["/"]) + path.encode())]
        is_command = "/" not in word and not STARTS_NOTHING.intersection(before[:1])
        found = [self.tree.which(word, {"PATH": path}) for path in self.values["PATH"] if is_command]
        if found and not any(found) and not before:
            self.missed.add(word)
        self.capture.queue += filter(None, found)
        shell = next((one for one in before if RUNS_SCRIPTS.fullmatch(one if one == "." else basename(one))), "")
        for path in paths:
            self.file(path, shell)
        program = next(filter(None, found), None)
        if program and self.wrappers < MOST_WRAPPERS:
            self.wrappers += 1
            self.file(program, shell)
            self.wrappers -= 1
        return None

    def enter(self, folder: str, has_programs: bool) -> None:
        found = [normpath(join(cwd, folder)) for cwd in self.cwds if self.tree.find(join(cwd, folder), "folder")]
        self.cwds = list(dict.fromkeys(found + self.cwds))[:MOST_VALUES]
        if has_programs:
            for prefix in found:
                self.assign("PREFIX", [prefix])
                self.assign("PATH", ["%s:%s/bin:%s" % (prefix, prefix, self.values["PATH"][0])])

    def file(self, path: str, shell: str) -> None:
        """The shell is the word before it that would run it, if there is one."""
        real = self.tree.find(path, "file")
        if not real or not (shell or self.tree.entries[real]["mode"] & 0o111 or re.search(r"\.(py|R|so)\b", path)):
            return
        if not self.capture.first(self.values["PATH"][0], path):
            return
        self.capture.queue.append(path)
        is_elf = self.capture.keep(real, False)
        head = self.capture.shebang(real)
        if not is_elf and (re.search(r"[/ ]%s\b(?!.*\n)" % SHELL, head) if head else not path.endswith((".py", ".R"))):
            self.script(path, shell in ("source", "."))
        self.programs.append(path)
        self.python([path], [])
        if is_elf or head:
            for pattern in RULES["job-helpers"]:
                self.capture.queue += self.tree.glob(join(dirname(real), pattern))
        if re.search(r"/(etc/profile\.d/\w*(conda|mamba)\.c?sh|(conda)?bin/(conda|mamba|activate))$", real):
            self.assign("CONDA_EXE", [re.sub("/(etc/profile.d|(conda)?bin)/[^/]*$", "/bin/conda", real)])

    def python(self, paths: List[str], opened: List[str]) -> None:
        env = dict(self.newest(), PYTHONPATH=":".join(self.values.get("PYTHONPATH", [])))
        for cwd in self.cwds if opened else self.cwds[:1]:
            PythonLeads(self.capture, env, cwd).run(paths, opened)

    def environment(self, name: str) -> None:
        """Activates each that may be meant by this name."""
        home = self.capture.env.get("HOME", "")
        if self.capture.first("set-up", home):
            for path in home + "/.condarc", home + "/.conda/environments.txt":
                listed = re.findall(r"(?m)^[ \t-]*([~$/]\S*)", self.keep(path))
                self.values.setdefault("CONDA_ENVS_DIRS", [""]).extend(
                    one for line in listed for one in self.expand(line, "")
                )
        for prefix in environment_places(name, self.values, self.cwds, home):
            if self.tree.find(prefix + "/bin", "folder") and (
                self.tree.find(prefix + "/conda-meta", "folder") or prefix.endswith(("view", "venv"))
            ):
                self.assign("CONDA_PREFIX", [prefix])
                self.assign("PATH", [prefix + "/bin:" + self.values["PATH"][0]])
                for variable, value in re.findall(r'"(\w+)":\s*"([^"\\]*)"', self.keep(prefix + "/conda-meta/state")):
                    self.assign(variable, [value])
                for hook in self.tree.glob(prefix + "/etc/conda/*activate.d/*.sh"):
                    self.follow("\n".join(re.findall(r".*PATH=.*", self.keep(hook))), hook)

    def modules(self, words: List[List[str]], is_repeated: bool) -> None:
        """A loop takes its values in turn. Of other values the newest is taken, and the rest are loaded alone."""
        for line in islice(product(*words), None if is_repeated else 1):
            self.module(" ".join(line).split())
        if self.site:
            self.site.typed.update(name for values in words[1:] for value in values for name in value.split())

    def module(self, line: List[str]) -> None:
        for words in module_commands(line, self.cwds[0]):
            self.uses_modules = True
            path, changed = self.values["PATH"][0], self.site.run(words) if self.site else {}
            for name, value in changed.items():
                # What the script has put on PATH stays there.
                self.assign(name, [value + ":" + path, path + ":" + value] if name == "PATH" else [value])

    def keep_variables(self) -> None:
        """Those of the caller's that the code names. Only a path or a plain word is kept, and no secret."""
        lines = [
            "%s=%s\n" % (name, self.caller[name])
            for name in sorted(self.asked & self.caller.keys())
            if not allowed(name) and not is_secret(name) and re.fullmatch(r"/[^@\n]*|[\w.+-]{0,24}", self.caller[name])
        ]
        if lines:
            self.capture.put("/.ldscope/variables", "".join(lines).encode())
