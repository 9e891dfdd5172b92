"""Records a run: the one recorder, behind both `ldscope run` and the collector's --run."""

import contextlib
import json
import os
import resource
import select
import shlex
import shutil
import signal
import tempfile
import threading
import time
from posixpath import dirname, join
from typing import Any, Container, Dict, List

from .command import Command
from .cwd_guess import likely_folders
from .image import Image
from .logs import read_logs, started_names
from .names import from_os
from .watch import Watch

# Room for the first few logs, which glibc would cut short in silence.
LEAST_ROOM = 4 << 20
LOADER_GAVE_UP = 127
LEFT_BEHIND = """This folder holds the record of a run whose recorder is still at work, or was killed. On this machine,

    ldscope check --trace %s

reads it, and `ldscope snapshot --trace` saves it. Remove the folder afterwards.
"""


class Refusal(Exception):
    """Why nothing was run."""


class Recorder:
    """Runs one command, and keeps what is known of it so far in a folder."""

    def __init__(self, words: List[str], env: Dict[bytes, bytes], options: Any) -> None:
        self.words, self.env, self.options = words, env, options
        self.folder: str = options.folder
        self.cut_short = self.over = False
        # A job's own log is not diverted.
        self.logging = options.loader_log and not env.keys() & {b"LD_DEBUG", b"LD_DEBUG_OUTPUT"}

    def record(self) -> Dict[str, Any]:
        program = self.locate(self.words[0])
        self.program = from_os(os.path.abspath(program))
        self.prepare()
        logged = {b"LD_DEBUG": b"files,libs,scopes,reloc", b"LD_DEBUG_OUTPUT": os.fsencode(join(self.logs, "log"))}
        self.command = Command(program, self.words, {**self.env, **(logged if self.logging else {})}, self.options)
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))  # Events take two descriptors for each processor.
        self.watch = Watch(self.command.pid, self.env)
        waking, wake = os.pipe()
        watcher = threading.Thread(target=self.keep_watching, args=(waking,), daemon=True)
        watcher.start()
        failure, status = self.command.start(), self.command.wait()
        self.over = True
        os.close(wake)
        watcher.join()
        if failure:
            raise Refusal("%s cannot be started (%s); 'ldscope check' on it may say why" % (self.words[0], failure))
        self.watch.poll()
        self.watch.take_events()
        return self.finished(status)

    def locate(self, name: str) -> str:
        program = shutil.which(name, path=os.fsdecode(self.env.get(b"PATH", b"/bin:/usr/bin")))
        if not program:
            there = "/" in name and os.path.exists(name)
            raise Refusal("%s: %s" % (name, "not an executable file" if there else "command not found"))
        return program

    def prepare(self) -> None:
        parent = dirname(self.folder) or os.path.abspath(os.environ.get("TMPDIR") or "/tmp")
        try:
            self.folder = self.folder or tempfile.mkdtemp(prefix="ldscope-run-", dir=parent)
            self.logs = join(self.folder, "logs")
            with open(join(self.folder, "README"), "wb") as file:
                file.write(os.fsencode(LEFT_BEHIND % shlex.quote(self.folder)))
            if self.logging:
                os.mkdir(self.logs)
                self.require_room(LEAST_ROOM)
                if os.geteuid() == 0:  # Root's job may become another user, whose loader would print its log.
                    os.chmod(self.folder, 0o711)
                    os.chmod(self.logs, 0o1733)
        except OSError as error:
            problem = "cannot keep the record in the temporary folder %s: %s" % (parent, error.strerror)
            raise Refusal(problem + "; name another in TMPDIR. Nothing was run")

    def require_room(self, size: int) -> None:
        """Only writing shows a quota."""
        with tempfile.NamedTemporaryFile(dir=self.folder) as room:
            room.write(bytes(size))

    def note_if_full(self) -> None:
        try:
            self.require_room(1)
        except OSError:
            self.cut_short = True

    def keep_watching(self, waking: int) -> None:
        events, waiting = self.watch.events, select.poll()
        for descriptor in [waking, *(events.descriptors if events else [])]:
            waiting.register(descriptor, select.POLLIN)
        poll_at, write_at = 0.0, time.monotonic() + 0.1
        newest, count = time.monotonic(), 0
        while not self.over:
            self.watch.take_events()
            began = time.monotonic()
            if began >= poll_at:
                self.watch.poll()
                if self.watch.count != count:
                    newest, count = began, self.watch.count
                # Processes start in bursts. Between those, looking takes a fiftieth of one core at most.
                seldom = max(0.01, 50 * (time.monotonic() - began))
                poll_at = began + (max(0.25, seldom) if events else min((began - newest) / 20, seldom))
                if self.logging:
                    self.note_if_full()
            if began >= write_at:
                self.report()
                write_at = began + max(0.25, 50 * (time.monotonic() - began))
            soon = events and events.held
            for descriptor, state in waiting.poll(
                0 if soon else max(0, min(poll_at, write_at) - time.monotonic()) * 1000
            ):
                if state & select.POLLHUP:
                    waiting.unregister(descriptor)

    def report(self) -> None:
        if self.watch.changed:
            with contextlib.suppress(OSError):  # It is tried again, and nothing is lost meanwhile.
                self.write(self.so_far(-1))
                self.watch.changed = False
        if self.options.pipe:
            try:
                os.write(2, b"ldscope-progress 0\n")
            except OSError:  # The connection is lost.
                with contextlib.suppress(OSError):
                    os.kill(self.command.pid, signal.SIGTERM)

    def so_far(self, status: int, names: Container[str] = ()) -> Dict[str, Any]:
        return {
            "origin": "run",
            "program": self.program,
            "status": status,
            "logs": [],
            # A name is kept only to find a process in the logs: a program may write its arguments over it.
            "sightings": [
                dict(seen, name=seen["name"] if seen["name"] in names else "") for seen in self.watch.sightings()
            ],
            "cutShort": self.cut_short,
            "polled": not self.watch.events,
            "overrun": self.watch.lost,
        }

    def finished(self, status: int) -> Dict[str, Any]:
        if not self.logging:
            run = self.so_far(status)
            if status == LOADER_GAVE_UP and not self.watch.events:
                run["sightings"] += self.last_program(run["sightings"])
            return run
        self.note_if_full()
        logs = read_logs(self.logs) if os.path.isdir(self.logs) else []
        if self.watch.live:  # A process that outlives the command would print its log if the folder were gone.
            with contextlib.suppress(OSError):
                os.mkdir(join(self.folder, "in-use"))
        names = started_names(logs)
        run = dict(self.so_far(status, names), logs=logs)
        words = self.words + [os.fsdecode(value) for value in self.env.values()]
        for folder in likely_folders(names, words, [seen["program"] for seen in run["sightings"]]):
            run["sightings"].append({"pid": "", "name": "", "program": "", "cwd": folder, "env": {}, "mapped": []})
        return run

    def last_program(self, seen: List[Dict[str, Any]]) -> List[Dict[str, Any]]:
        """A start that fails is over before /proc can be read, but a process keeps its name until it is waited for."""
        name, path = self.command.last_name, os.fsdecode(self.env.get(b"PATH", b""))
        here = [os.getcwd()] if os.path.isfile(name) else likely_folders({"./" + name}, self.words, [])
        found = [join(folder, name) for folder in here] or list(filter(None, [shutil.which(name, path=path)]))
        program = from_os(os.path.realpath(found[0])) if len(found) == 1 else ""
        if not program or any(one["program"] == program for one in seen):
            return []
        image = Image(self.command.pid, self.watch.unborn.cwd, self.watch.unborn.env, 0)
        return [dict(image.sighting(), program=program, pid=str(image.pid))]

    def write(self, run: Dict[str, Any]) -> None:
        """The job may have cleared the temporary folder."""
        os.makedirs(self.folder, 0o700, exist_ok=True)
        draft = join(self.folder, "run.part")
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW, 0o600), "w") as file:
            file.write(json.dumps(run, separators=(",", ":")))
        os.replace(draft, join(self.folder, "run.json"))
