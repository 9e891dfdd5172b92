"""Where conda, Spack, uv or pixi may keep an environment."""

from posixpath import basename, dirname, join, normpath
from typing import Dict, List


def environment_places(name: str, values: Dict[str, List[str]], cwds: List[str], home: str) -> List[str]:
    """For a shell whose variables may have these values, and that may be in these folders."""
    bases = [dirname(dirname(path)) for path in values.get("CONDA_EXE", [])] + values.get("MAMBA_ROOT_PREFIX", [])
    lists = values.get("CONDA_ENVS_PATH", []) + values.get("CONDA_ENVS_DIRS", [])
    folders = [folder for value in lists for folder in value.split(":") if folder]
    folders += [base + "/envs" for base in bases]
    folders += [home + below + "/envs" for below in ("/.conda", "/micromamba", "/.local/share/mamba")]
    folders += [root + "/var/spack/environments" for root in values.get("SPACK_ROOT", [])]
    places = [join(folder, name) for folder in folders + cwds]
    places += [folder for folder in folders if basename(folder) == name]
    places += [join(cwd, below) for cwd in cwds for below in (".venv", ".pixi/envs/default")]
    return [
        normpath(place) + view for place in (bases if name == "base" else places) for view in ("", "/.spack-env/view")
    ]
