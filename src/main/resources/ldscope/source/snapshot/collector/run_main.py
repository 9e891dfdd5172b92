"""The recorder alone. `ldscope run` leaves its wishes in a folder, and reads the record there."""

import json
import os
import shutil
import signal
import sys
import tempfile
from posixpath import join
from types import SimpleNamespace
from typing import List

from .command import PASSED_ON
from .environ import parse_environ
from .recorder import Recorder, Refusal


def record_for_ldscope(folder: str, command: List[str]) -> None:
    options = SimpleNamespace(folder=folder, pipe=False)
    with open(join(options.folder, "wishes.json"), encoding="utf-8") as file, open(
        join(options.folder, "environ"), "rb"
    ) as environ:
        vars(options).update(json.load(file))
        env = parse_environ(environ.read())
    for name in os.listdir(options.folder):
        os.remove(join(options.folder, name))
    recorder = Recorder(command, env, options)
    try:
        run = recorder.record()
    except Refusal as refusal:
        run = {"refused": str(refusal)}
    try:
        recorder.write(run)
    except OSError:  # The temporary folder is full.
        shutil.rmtree(recorder.folder, ignore_errors=True)
        recorder.folder = tempfile.mkdtemp(prefix="ldscope-run-", dir="/dev/shm")
        recorder.write(run)
    if options.then:
        # What was meant for the job must not cost its record.
        for number in PASSED_ON - {signal.SIGCHLD}:
            signal.signal(number, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        words = [word.replace(options.folder, recorder.folder).encode() for word in options.then]
        os.execve(words[0], words, env)


if __name__ == "__main__":
    record_for_ldscope(sys.argv[1], sys.argv[2:])
