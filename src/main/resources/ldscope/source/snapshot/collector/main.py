"""Takes a snapshot of an install for ldscope, on a machine that has no Java.

    python3 collector.py /opt/openmpi                    writes HOST.ldsnap
    srun python3 collector.py /opt/openmpi -o nodes/{host}.ldsnap
    python3 collector.py -o job.ldsnap --run COMMAND...  also records what that command loads

It only reads, runs no program but the one after --run, and needs nothing but Python 3.6. The snapshot is a zip file
that holds names of files, the link tables of ELF files (no machine code), the configuration files and the variables
that RULES names, and the host name, working directory, CPU features, kernel modules and GPU driver version.
"""
import argparse
import base64
import os
import shutil
import socket
import sys
from posixpath import dirname, join
from typing import Any, Dict, List, Optional

from .capture import Capture
from .job import job_programs, leads_of_job
from .machine import describe_machine
from .output import pack, require_replaceable, write_whole
from .python import PythonLeads
from .recorder import Recorder, leads_of_run
from .records import take_records
from .rules import RULES, from_os
from .tree import Tree


def save(tree: Tree, machine: Dict[str, Any], paths: List[str], run: Optional[Dict[str, Any]], options: Any) -> None:
    capture = Capture(tree, machine["env"])
    touched = leads_of_run(run, capture) if run else leads_of_job(capture, machine)
    opened = RULES["opened"] + [from_os(name) for name in options.dlopen]
    PythonLeads(capture).run([] if run else paths + job_programs(tree, machine), opened)
    capture.run(paths, opened + touched)
    capture.add_fingerprints()
    take_records(capture, paths)
    content = pack(capture, {"ldsnap": 1, "paths": paths, "caveats": [], "machine": machine}, run)
    if options.pipe:
        sys.stdout.write("\nldscope-begin\n%sldscope-end\n" % base64.encodebytes(content).decode())
    else:
        target = options.output.replace("{host}", socket.gethostname())
        write_whole(target, content)
        print("wrote %a (%d kB)" % (target, len(content) // 1000), file=sys.stderr)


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
    run = Recorder(command, options.pipe).record()
    if run["cutShort"] and not options.pipe:
        print(
            "ldscope collector: the temporary folder filled up, so the record is incomplete",
            file=sys.stderr,
        )
    programs = sorted({run["program"], *(seen["program"] for seen in run["sightings"])})
    save(Tree("/", machine["cwd"], options.pipe), machine, programs, run, options)
    return int(run["status"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders; default: the mpirun on PATH")
    parser.add_argument("-o", "--output", default="{host}.ldsnap", metavar="FILE", help="default: %(default)s")
    parser.add_argument("--root", metavar="DIR", help="take this folder as / and leave out this machine's variables")
    parser.add_argument("--dlopen", action="append", default=[], metavar="FILE", help="also take what this leads to")
    parser.add_argument("--pipe", action="store_true", help="print it as text, for ldscope --ssh and --via")
    parser.add_argument("--run", nargs="+", metavar="WORD", help="run all that follows, and record what it loads")
    own = (sys.argv + ["--run"]).index("--run")
    options, command = parser.parse_args(sys.argv[1:own]), sys.argv[own + 1 :]
    if own < len(sys.argv):
        sys.exit(record(command[1:] if command[:1] == ["--"] else command, options))
    root = os.path.realpath(options.root or "/")
    machine = describe_machine(root)
    tree = Tree(root, machine["cwd"], options.pipe)
    if RULES["job-programs"] and not options.paths:
        options.paths = job_programs(tree, machine)
        if not options.paths:
            sys.exit("ldscope collector: in the job's line, %a is not found" % RULES["job-programs"][0])
    given = options.paths or ["/" if options.root else shutil.which("mpirun") or ""]
    if not all(given):
        sys.exit("ldscope collector: no mpirun is on PATH, so name the program, library or folder to examine")
    paths = [join(machine["cwd"], from_os(os.path.expanduser(path))) for path in given]
    for index, (name, path) in enumerate(zip(given, paths)):
        if not tree.find(path, "file") and not tree.find(path, "folder"):
            found = None if "/" in name else tree.which(from_os(name), machine["env"])
            if not found:
                sys.exit("ldscope collector: %a: no such file or folder, or no permission to reach it" % path)
            paths[index] = found
    save(tree, machine, paths, None, options)


if __name__ == "__main__":
    try:
        main()
    except OSError as failure:
        sys.exit("ldscope collector: %s" % failure)
    except KeyboardInterrupt:
        sys.exit(130)
