"""Records a run."""
import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from posixpath import dirname, join
from typing import Any, Dict, List, Tuple

from .capture import Capture
from .rules import allowed, from_os, text


def of_process(pid: str, name: str) -> bytes:
    with open("/proc/%s/%s" % (pid, name), "rb") as file:
        return file.read()


def environment(pid: str) -> Dict[bytes, bytes]:
    """As the process was given it. Python changes its own."""
    entries = (entry.partition(b"=") for entry in of_process(pid, "environ").split(b"\0"))
    return {name: value for name, _, value in entries if name}


class Recorder:
    """Runs one command with glibc's logging on, and keeps the lines that tell of loading."""

    LINE = re.compile(
        r" *(\d+):\s+((?:file=|find library=|search (?:path|cache)=|trying file=|relocation processing: "
        r"|calling init: |opening file=|transferring control: |Initial object scopes).*"
        r"|add .* to global scope|.* lookup error: .*\))\n"
    )
    LEAST_ROOM = 4 << 20

    def __init__(self, command: List[str], piped: bool) -> None:
        self.command, self.piped, self.prefix = command, piped, ""
        self.cut_short = False
        self.logs: Dict[Tuple[str, ...], List[str]] = {}
        self.sightings: Dict[Tuple[object, ...], Dict[str, Any]] = {}

    def record(self) -> Dict[str, Any]:
        program = shutil.which(self.command[0])
        if not program:
            sys.exit("ldscope collector: %a: command not found" % self.command[0])
        parent = os.path.abspath(os.environ.get("TMPDIR") or "/tmp")
        with contextlib.ExitStack() as cleanup:
            try:
                folder = tempfile.mkdtemp(prefix="ldscope-run-", dir=parent)
                cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
                self.prefix = join(folder, "log")
                self.require_room(self.LEAST_ROOM)
            except OSError as error:
                problem = "cannot keep the loader's logs in the temporary folder %a: %s" % (parent, error.strerror)
                sys.exit("ldscope collector: %s; name another in TMPDIR. Nothing was run" % problem)
            status = self.run()
            if not os.path.isdir(folder):
                sys.exit("ldscope collector: the loader's logs in %a were removed during the run" % parent)
            self.note_if_full()
            for name in sorted(os.listdir(folder), key=lambda name: (len(name), name)):
                self.read(join(folder, name))
        return {
            "origin": "run",
            "program": from_os(os.path.abspath(program)),
            "status": status if status >= 0 else 128 - status,
            "logs": [{"pids": pids, "lines": lines} for lines, pids in self.logs.items()],
            "sightings": list(self.sightings.values()),
            "cutShort": self.cut_short,
        }

    def require_room(self, size: int) -> None:
        """Only writing shows a quota."""
        with tempfile.NamedTemporaryFile(dir=dirname(self.prefix)) as room:
            room.write(bytes(size))

    def note_if_full(self) -> None:
        try:
            self.require_room(1)
        except OSError:
            self.cut_short = True

    def run(self) -> int:
        """A signal goes on to the command, so that there is still a record, unless it has most likely had it too."""
        due: Dict[int, float] = {}

        def note(number: int, _: object) -> None:
            fields = of_process("self", "stat").rpartition(b")")[2].split()
            if number not in (signal.SIGINT, signal.SIGQUIT) or fields[2] != fields[5]:  # Not from the keyboard.
                due.setdefault(number, time.monotonic() + 0.3)

        passed = signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2
        before = {one: signal.signal(one, note) for one in passed if signal.getsignal(one) != signal.SIG_IGN}
        env = environment("self")
        env.update({b"LD_DEBUG": b"files,libs,scopes,reloc", b"LD_DEBUG_OUTPUT": os.fsencode(self.prefix)})
        stdin, stdout = (subprocess.DEVNULL, 2) if self.piped else (None, None)
        process = subprocess.Popen(self.command, env=env, close_fds=False, stdin=stdin, stdout=stdout)
        tried = 0.0
        try:
            while process.poll() is None:
                began = time.monotonic()
                self.look(str(process.pid))
                for number in [number for number in list(due) if due[number] < began]:
                    del due[number]
                    process.send_signal(number)
                if began > tried + 0.25:
                    tried = began
                    self.note_if_full()
                    if self.piped:
                        print("ldscope-progress 0", file=sys.stderr, flush=True)
                with contextlib.suppress(subprocess.TimeoutExpired):  # Looking takes a fiftieth of one core at most.
                    process.wait(min(2, max(0.01, 50 * (time.monotonic() - began))))
        finally:
            process.terminate()  # It still runs only if the connection was lost.
            for one, handler in before.items():
                signal.signal(one, handler)
        return process.wait()

    def look(self, first: str) -> None:
        """The log has neither a process's real path, nor its folder, nor its variables."""
        family = [first]
        for pid in family:
            with contextlib.suppress(OSError):
                family += of_process(pid, "task/%s/children" % pid).decode().split()
        with contextlib.suppress(FileNotFoundError):
            family += [name.rpartition(".")[2] for name in os.listdir(dirname(self.prefix))]
        for pid in set(family):
            with contextlib.suppress(OSError):
                program, env = os.readlink("/proc/%s/exe" % pid), environment(pid)
                name, cwd = text(of_process(pid, "cmdline").split(b"\0")[0]), os.readlink("/proc/%s/cwd" % pid)
                key = pid, program, name, cwd, env.get(b"LD_LIBRARY_PATH")
                ours = env.get(b"LD_DEBUG_OUTPUT") == os.fsencode(self.prefix)
                if ours and key not in self.sightings and program == os.readlink("/proc/%s/exe" % pid):
                    self.sightings[key] = {
                        "pid": pid,
                        "name": "" if " " in name else name,  # A program may write its arguments over it.
                        "program": from_os(program),
                        "cwd": from_os(cwd),
                        "env": {text(k): text(v) for k, v in sorted(env.items()) if v and allowed(text(k))},
                        "mapped": [],
                    }

    def read(self, path: str) -> None:
        lines: List[str] = []
        last: Dict[str, int] = {}
        owner = current = ""
        with open(path, encoding="utf-8", errors="replace") as file:
            for pid, message in (match.groups() for match in map(self.LINE.match, file) if match):
                owner, current = owner or pid, current or pid
                if message.startswith("trying") and pid in last and lines[last[pid]].startswith("trying"):
                    lines[last[pid]] = sys.intern(message)  # Of one list, only the last attempt can have won.
                    continue
                if pid != current:
                    current = pid
                    lines.append("@" if pid == owner else "@" + pid)
                last[pid] = len(lines)
                lines.append(sys.intern(message))
        if lines:
            self.logs.setdefault(tuple(lines), []).append(owner)


def leads_of_run(run: Dict[str, Any], capture: Capture) -> List[str]:
    """Every name and path that it touched, and wherever a program that its log only names may lie."""
    envs = [capture.env] + [seen["env"] for seen in run["sightings"]]
    for name, value in {variable for env in envs for variable in env.items()}:
        capture.setting(name, value)
    content = "\n".join({line for log in run["logs"] for line in log["lines"]})
    names = set(re.findall(r"(?m)^file=(.*?) \[\d+\];", content))
    names.update(re.findall(r"(?m)^(?:trying file=|calling init: )(.+)", content))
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
