"""Runs Scale.java at a usual size and at ten times that, and compares user CPU time and peak memory."""

import resource
import subprocess
import sys

from conformance.inputs import ASM, OUTPUT
from runner.common import ROOT, Build, run_program

LARGE = {"classes": 100_000, "loaders": 50_000, "jars": 5000, "members": 20_000, "hierarchy": 5000}
LARGE |= {"bytecodes": 65_000, "threads": 10_000, "strings": 3_000_000}
# Ten would be linear, and a hundred quadratic. Caches serve the small run better.
LARGEST_RATIO = 20


def cpu_seconds() -> float:
    """Without the kernel's time, most of which is the first touch of each page and differs greatly between runs."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime


def check(build: Build, gigabytes: int, flags: list[str]) -> bool:
    folder, java = OUTPUT / "scale", build.tamp_java()
    javac = [str(build.jdk / "bin/javac"), "-cp", ASM, "-sourcepath", str(ROOT / "tests/java/support")]
    subprocess.run([*javac, "-d", folder, ROOT / "tests/conformance/Scale.java"], check=True)

    def measure(kind: str, count: int) -> tuple[float, int]:
        before = cpu_seconds()
        command = [str(java), "-Xmx16g", *flags, "-cp", f".:{ASM}", "Scale", kind, str(count)]
        result = run_program(command, 1200, folder=folder)
        if result.status != 0:
            sys.exit(f"{count} {kind}: {result.describe_status()}\n{result.stderr}")
        return cpu_seconds() - before, int(result.stdout) // 1024

    is_linear = True
    for kind, count in (LARGE | {"megabytes": gigabytes * 1024}).items():
        small, large = measure(kind, count // 10), measure(kind, count)
        time, memory = large[0] / small[0], large[1] / small[1]
        print(f"{count} {kind}: {large[0]:.2f} s ({time:.1f}x a tenth's), {large[1]} MB ({memory:.1f}x)", flush=True)
        is_linear &= max(time, memory) <= LARGEST_RATIO
    return is_linear
