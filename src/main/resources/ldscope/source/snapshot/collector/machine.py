"""What is known of the machine beside its files."""

import contextlib
import os
import re
import socket
from typing import Any, Dict

from .environ import relevant_of_process
from .names import from_os, text
from .tree import Tree


def describe_machine(root: str) -> Dict[str, Any]:
    def proc(name: str) -> str:
        """Up to the first blank line: one core stands for all."""
        real = tree.find("/proc/" + name, "file")
        with contextlib.suppress(OSError, KeyError), tree.open(real or "") as file:
            return text(b"".join(iter(lambda: file.readline().lstrip(b"\n"), b"")))
        return ""

    def first(pattern: str, content: str) -> str:
        return "".join(re.findall(pattern, content, re.MULTILINE | re.IGNORECASE)[:1])

    tree, here = Tree(root, "/", False), root == "/"
    cpu = proc("cpuinfo")
    return {
        "host": socket.gethostname() if here else "",
        "cwd": from_os(os.getcwd()) if here else "/",
        "env": relevant_of_process(dict(os.environb)) if here else {},
        "cpuVendor": first(r"^vendor_id\s*: (.*)", cpu),
        "cpuFlags": sorted(first(r"^(?:flags|features)\s*: (.*)", cpu).split()),
        "platform": first(r"^cpu\s*: (power[^ ,\n]*)", cpu).lower(),
        "kernel": first(r"^[0-9.]+", proc("sys/kernel/osrelease")),
        "gpuDriver": first(r"^NVRM.*? (\d+(?:\.\d+)+)(?: |$)", proc("driver/nvidia/version")),
        "kernelModules": sorted(line.split()[0] for line in proc("modules").splitlines()),
    }
