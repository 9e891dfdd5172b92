"""Takes what the command line names: files, folders, scripts, a job, modules."""

import os
import sys
from posixpath import dirname, join
from typing import Any, List

from .capture import Capture
from .job import Job
from .module_tool import ModuleTool, find_module_tool
from .names import from_os
from .python_leads import PythonLeads
from .rules import RULES
from .scripts import withheld
from .site import Site


def examined(job: Job, options: Any) -> List[str]:
    """A bare name that is no file here is a command."""
    tree, env = job.tree, job.newest()
    given = options.paths or ["/" if options.root else tree.which("mpirun", env) or ""]
    if not options.paths and (RULES["job-line"][0] or RULES["whole-modules"]):
        return []
    if not all(given):
        sys.exit("ldscope collector: no mpirun is on PATH, so name a program, folder or script, or give --modules")
    paths = [join(tree.cwd, from_os(os.path.expanduser(path))) for path in given]
    for index, (name, path) in enumerate(zip(given, paths)):
        if not tree.find(path, "file") and not tree.find(path, "folder"):
            found = None if "/" in name else tree.which(from_os(name), env)
            if not found:
                sys.exit("ldscope collector: %a: no such file or folder, or no permission to reach it" % path)
            paths[index] = found
    return paths


def take(capture: Capture, options: Any) -> List[str]:
    """Returns the paths that the snapshot is of."""
    tree, tool = capture.tree, [] if options.root or options.no_modules else find_module_tool()
    if RULES["whole-modules"] and not tool and not options.root:
        sys.exit("ldscope collector: this shell has no module command: neither LMOD_CMD nor MODULES_CMD is set")
    site = Site(capture, ModuleTool(tool, tree.report)) if tool else None
    job = Job(capture, site, not options.root)
    for name in RULES["job-loads"]:
        job.module(["module", "load", name])
    paths, env = examined(job, options), job.newest()
    job.follow(withheld(RULES["job-line"][0]), "")
    started = job.programs[:1]
    for path in paths:
        real = tree.find(path, "file")
        if real and not capture.keep(real, False):
            job.cwds.append(dirname(path))
            job.file(path, "sh")
    job.keep_variables()
    opened = RULES["opened"] + [from_os(name) for name in options.dlopen]
    PythonLeads(capture, env, tree.cwd).run(paths + job.programs if opened else paths, opened)
    capture.run(paths, opened)
    folders = [path for path in paths if tree.find(path, "folder")]
    # A thousand tasks must not each read the tree of modulefiles.
    is_task = not options.pipe and os.environ.keys() & {"SLURM_PROCID", "PMI_RANK", "PMIX_RANK"}
    if site and (job.uses_modules or RULES["whole-modules"] or (site.met or folders) and not is_task):
        started += site.store(folders, job.missed)
        capture.drain()
    return paths or started
