"""Takes a snapshot of an install for ldscope, on a machine that has no Java.

    python3 collector.py /opt/openmpi                    writes HOST.ldsnap
    srun python3 collector.py /opt/openmpi -o nodes/{host}.ldsnap
    python3 collector.py job.sbatch                      with the script's modules and programs
    python3 collector.py --modules                       every module of the site
    python3 collector.py -o job.ldsnap --run COMMAND...  also records what that command loads

It only reads, and needs nothing but Python 3.6. It runs the command after --run, `rpm -qa` where RPM keeps the
packages, and the module tool where the shell has one. The snapshot is a zip file that holds names of files, the link
tables of ELF files (no machine code), the configuration files and the variables that RULES names, a named script with
those that it runs or sources, what modules do, and the host name, working directory, CPU features, kernel modules
and GPU driver version.
"""

import argparse
import base64
import contextlib
import os
import shutil
import socket
import sys
from posixpath import dirname, join
from typing import Any, Dict, List, Optional

from .capture import Capture
from .environ import parse_environ
from .examined import take
from .fingerprints import add_fingerprints
from .machine import describe_machine
from .names import from_os
from .output import pack, require_replaceable, write_whole
from .python_leads import PythonLeads
from .recorder import Recorder, Refusal
from .records import take_records
from .rules import RULES
from .run_leads import leads_of_run
from .tree import Tree
from .watch import of_process

LOADER_LOG = """with --run, also keep glibc's log, which shows each name that was tried. Risk: the log lands in the
job's own files if it reuses descriptor 3, and in its output on other nodes"""


def printable(message: str) -> str:
    return "".join(one if " " <= one <= "~" else ascii(one)[1:-1] for one in message)


def say(message: str) -> None:
    """The terminal may be gone."""
    with contextlib.suppress(OSError):
        os.write(2, printable(message).encode() + b"\n")


def save(
    capture: Capture, machine: Dict[str, Any], paths: List[str], run: Optional[Dict[str, Any]], options: Any
) -> None:
    capture.search_siblings()
    add_fingerprints(capture)
    take_records(capture, paths)
    content = pack(capture, {"ldsnap": 1, "paths": paths, "caveats": [], "machine": machine}, run)
    if options.pipe:
        sys.stdout.write("\nldscope-begin\n%sldscope-end\n" % base64.encodebytes(content).decode())
    else:
        target = options.output.replace("{host}", socket.gethostname())
        write_whole(target, content)
        say("wrote %a (%d kB)" % (target, len(content) // 1000))


def record(command: List[str], options: Any) -> int:
    """Returns the command's status, so that a job script goes on as it would have."""
    if not command or options.root or options.paths:
        sys.exit("ldscope collector: --run takes a command, and neither paths nor --root")
    if not options.pipe:
        target = options.output.replace("{host}", socket.gethostname())
        os.makedirs(dirname(target) or ".", exist_ok=True)
        require_replaceable(target)
        place = target if os.path.exists(target) else dirname(target) or "."
        if target == "-" or os.path.isdir(target) or not os.access(place, os.W_OK):
            sys.exit("ldscope collector: cannot write %a; nothing was run" % target)
    machine = describe_machine("/")
    recorder = Recorder(command, parse_environ(of_process("self", "environ")), options)
    try:
        run = recorder.record()
    except Refusal as refusal:
        shutil.rmtree(recorder.folder, ignore_errors=True)
        sys.exit("ldscope collector: %s" % printable(str(refusal)))
    with contextlib.suppress(OSError):
        recorder.write(run)
    programs = {run["program"], *(seen["program"] for seen in run["sightings"] if not seen.get("elsewhere"))}
    try:
        capture, paths = Capture(Tree("/", machine["cwd"], options.pipe), machine["env"]), sorted(programs - {""})
        opened = RULES["opened"] + [from_os(name) for name in options.dlopen]
        PythonLeads(capture, capture.env, capture.tree.cwd).run([], opened)
        capture.run(paths, opened + leads_of_run(run, capture))
        save(capture, machine, paths, run, options)
    except OSError as failure:
        say("ldscope collector: %s; 'ldscope check --trace %s' reads the record" % (failure, recorder.folder))
        return int(run["status"]) or 1
    if not os.path.exists(join(recorder.folder, "in-use")):
        shutil.rmtree(recorder.folder, ignore_errors=True)
    if run["cutShort"] and not options.pipe:
        say("ldscope collector: the temporary folder filled up, so the loader's log is incomplete")
    return int(run["status"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files, folders and scripts; default: the mpirun on PATH"
    )
    parser.add_argument("-o", "--output", default="{host}.ldsnap", metavar="FILE", help="default: %(default)s")
    parser.add_argument("--root", metavar="DIR", help="take this folder as / and leave out this machine's variables")
    parser.add_argument("--dlopen", action="append", default=[], metavar="FILE", help="also take what this leads to")
    parser.add_argument("--job", default="", metavar="LINE", help="also take what this would start; nothing is run")
    parser.add_argument("--module", action="append", default=[], metavar="NAME", help="also take this module")
    parser.add_argument("--modules", action="store_true", help="take every module of the site")
    parser.add_argument("--no-modules", action="store_true", help="do not ask the module tool")
    parser.add_argument(
        "--run-setup", action="store_true", help="let it evaluate others' modulefiles that a script brings"
    )
    parser.add_argument("--verify", action="store_true", help="also take checksums, for ldscope check --verify")
    parser.add_argument("--pipe", action="store_true", help="print it as text, for ldscope --ssh and --via")
    parser.add_argument("--run", nargs="+", metavar="WORD", help="run all that follows, and record what it loads")
    parser.add_argument("--loader-log", action="store_true", help=LOADER_LOG)
    parser.set_defaults(folder="", output_aside=False, own_descriptors=[], ignored_signals=[])
    own = (sys.argv + ["--run"]).index("--run")
    options, command = parser.parse_args(sys.argv[1:own]), sys.argv[own + 1 :]
    if own < len(sys.argv):
        sys.exit(record(command[1:] if command[:1] == ["--"] else command, options))
    root = os.path.realpath(options.root or "/")
    machine = describe_machine(root)
    RULES["job-line"] = [options.job or RULES["job-line"][0]]
    RULES["job-loads"] += options.module
    RULES["whole-modules"] += options.module + (["*"] if options.modules else [])
    RULES["digests"] += ["yes"] if options.verify else []
    RULES["run-setup"] += ["yes"] if options.run_setup else []
    capture = Capture(Tree(root, machine["cwd"], options.pipe), machine["env"])
    save(capture, machine, take(capture, options), None, options)


if __name__ == "__main__":
    try:
        main()
    except OSError as failure:
        sys.exit("ldscope collector: %s" % failure)
    except KeyboardInterrupt:
        sys.exit(130)
