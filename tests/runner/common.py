"""Builds, test cases and child processes."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# These would change what the VMs under test do.
JAVA_VARIABLES = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "CLASSPATH"}


@dataclass(frozen=True)
class Case:
    name: str
    run: Callable[[], str | None]  # says what went wrong, if anything


@dataclass(frozen=True)
class Build:
    folder: Path
    tamp: Path
    jdk: Path
    flags: tuple[str, ...] = ()  # for the Java tests, before their own

    @staticmethod
    def of(variant: str, jdk: Path | None = None) -> "Build":
        folder = ROOT / "build" / variant
        cache = folder / "CMakeCache.txt"
        if not cache.exists():
            sys.exit(f"There is no {variant} build. Run 'make {variant}' first.")
        settings = dict(re.findall(r"^(TAMP_\w+):\w+=(.*)$", cache.read_text(), re.MULTILINE))
        return Build(
            folder, Path(settings["TAMP_PREFIX"], "bin/tamp"), jdk.resolve() if jdk else Path(settings["TAMP_JDK"])
        )

    def jdk_version(self) -> int:
        return int(re.findall(r'JAVA_VERSION="(\d+)', (self.jdk / "release").read_text())[0])

    def tamp_java(self) -> Path:
        """The `java` of a home that runs this build."""
        return Path(subprocess.check_output([self.tamp, "home", self.jdk], text=True).strip(), "bin/java")


@dataclass(frozen=True)
class Result:
    status: int | None  # None after a timeout
    stdout: str
    stderr: str

    def describe_status(self) -> str:
        if self.status is None:
            return "timed out"
        return f"killed by signal {-self.status}" if self.status < 0 else f"exit status {self.status}"


def run_program(
    command: Sequence[str | Path], timeout: float, environment: Mapping[str, str] | None = None, folder: Path = ROOT
) -> Result:
    """Runs the command in a process group of its own, and ends whatever is left of that group."""
    variables = {name: value for name, value in os.environ.items() if name not in JAVA_VARIABLES}
    variables |= {"LC_ALL": "C.UTF-8", **(environment or {})}
    with (
        tempfile.TemporaryFile("w+", errors="backslashreplace") as stdout,
        tempfile.TemporaryFile("w+", errors="backslashreplace") as stderr,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=variables, cwd=folder, process_group=0
        ) as process,
    ):
        status = None
        with contextlib.suppress(subprocess.TimeoutExpired):
            status = process.wait(timeout)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        stdout.seek(0)
        stderr.seek(0)
        return Result(status, stdout.read(), stderr.read())
