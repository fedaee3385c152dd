"""Runs one program on one VM, and records its time, memory and figures."""

import functools
import hashlib
import json
import math
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "build/bench/samples.jsonl"
STOPWATCH = ROOT / "build/release/stopwatch"
TIME_LIMIT_SECONDS = 900
WARM_ITERATIONS, WARM_UP_ITERATIONS = 10, 5


@functools.cache
def tamp_home(*jdk: Path) -> Path:
    tamp = ROOT / "build/bin/tamp"
    if not tamp.exists():
        sys.exit("There is no release build. Run 'make' first.")
    return Path(subprocess.check_output([tamp, "home", *jdk], text=True).strip())


def stock_home() -> Path:
    return (tamp_home() / "stock-jdk").resolve()


@dataclass(frozen=True)
class Vm:
    name: str
    label: str
    flags: tuple[str, ...] = ()
    is_jdk25: bool = False
    is_trained: bool = False  # it starts from an archive of the same program's earlier run; otherwise from none

    @property
    def is_tamp(self) -> bool:
        return self.name.startswith("tamp")


def jdk25_home() -> Path:
    return Path(os.environ.get("JDK25_HOME") or sys.exit("This suite compares with JDK 25: set JDK25_HOME."))


@functools.cache
def home_of(vm: Vm) -> Path:
    """The VM's home, once java.vm.name has shown that it is the VM meant."""
    if vm.is_tamp:
        home, prefix = tamp_home(jdk25_home()) if vm.is_jdk25 else tamp_home(), "Tamp"
    else:
        home, prefix = jdk25_home() if vm.is_jdk25 else stock_home(), "OpenJDK"
    settings = subprocess.run(
        [str(home / "bin/java"), *vm.flags, "-XshowSettings:properties", "-version"], capture_output=True, text=True
    ).stderr
    if f"java.vm.name = {prefix}" not in settings:
        sys.exit(f"{home} does not run {vm.label}:\n{settings}")
    return home


@dataclass(frozen=True)
class Job:
    arguments: list[str]  # for java, or the whole command if this is a script
    expected: str | None = None  # the standard output
    is_script: bool = False  # it finds its VM through JAVA_HOME and PATH, and prints the same on each


@dataclass(frozen=True)
class Sample:
    suite: str
    program: str
    vm: str
    figures: dict[str, float]
    failure: str  # empty if all went well
    output_hash: str  # of a script

    @property
    def key(self) -> tuple[str, str, str]:
        return self.suite, self.program, self.vm


def load_samples() -> list[Sample]:
    return [Sample(**json.loads(line)) for line in RESULTS.read_text().splitlines()] if RESULTS.exists() else []


def pauses_in(log: str) -> list[float]:
    return sorted(map(float, re.findall(r"GC\(\d+\) .*\bPause .* ([\d.]+)ms$", log, re.MULTILINE)))


def percentile_99(ordered: list[float]) -> float:
    return ordered[math.ceil(0.99 * len(ordered)) - 1] if ordered else 0


def pause_figures(log: str) -> dict[str, float]:
    """From -Xlog:gc, and from the table of Tamp's -Xlog:gc+stats."""
    pauses = pauses_in(log)
    if not pauses:
        return {}
    figures = {
        "pause_p99_ms": percentile_99(pauses),
        # CacheLatency asks for a collection when its cache is full, and then serves requests.
        "serving_pause_p99_ms": percentile_99(pauses_in(log.rpartition("(System.gc())")[2])),
        "pause_max_ms": pauses[-1],
        "cycles": len(re.findall(r"\) Concurrent cycle ", log)),
        "fallbacks": len(re.findall(r"\) Pause (Degenerated|Full) ", log)),
    }
    for name, pattern in {
        "collector_cpu_ms": r"collector's threads ([\d.]+)ms",
        "final_mark_ms": r"Final Mark \(G\) +total +([\d.]+)ms",
        "finish_queues_ms": r"Finish Queues +total +([\d.]+)ms",
        "tracing_ms": r"Concurrent (?:marking|traversal) +total +([\d.]+)ms",
    }.items():
        if total := re.search(pattern, log):
            figures[name] = float(total[1])
            figures[f"{name}_each_cycle"] = float(total[1]) / max(figures["cycles"], 1)
    return figures


def requested_collection_figures(log: str) -> dict[str, float]:
    """Medians over the last three System.gc() calls, from Tamp's -Xlog:gc,gc+phases."""
    calls = re.findall(r"GC\((\d+)\) Pause Full \(System.gc\(\)\) \d+M->(\d+)M\S+ ([\d.]+)ms", log)[-3:]
    rows = []
    for number, live_mb, pause in calls:
        marking = re.search(rf"GC\({number}\) Marking Phase ([\d.]+)ms", log)
        idle = re.findall(rf"GC\({number}\) Worker \d+: deferred \d+, idle ([\d.]+)ms", log)
        if marking and idle:
            rows.append(
                {
                    "marking_ms": float(marking[1]),
                    "idle_percent": 100 * max(map(float, idle)) / float(pause),
                    "ms_per_gb": 1024 * float(pause) / max(int(live_mb), 1),
                }
            )
    return {name: statistics.median(row[name] for row in rows) for name in rows[0]} if rows else {}


def reported_figures(stdout: str, stderr: str) -> dict[str, float]:
    figures = {name: float(value) for name, value in re.findall(r"\b(\w+)=(\d+(?:\.\d+)?)(?=\s)", stdout)}
    iterations = [float(time) for time in re.findall(r"^iteration \d+: (\d+) ms$", stderr, re.MULTILINE)]
    if len(iterations) > WARM_ITERATIONS:
        figures["warm_ms"] = statistics.median(iterations[-WARM_ITERATIONS:])
        figures["warm_up_ms"] = sum(iterations[:WARM_UP_ITERATIONS])
    return figures | pause_figures(stdout + stderr) | requested_collection_figures(stdout)


def train(vm: Vm, job: Job, archives: Path) -> Vm:
    """Leaves an archive of the job in the folder, and returns the VM that uses it."""
    if vm.is_tamp or not vm.is_jdk25:
        measure("", "", vm, job, archives)
        return vm
    measure("", "", replace(vm, flags=(*vm.flags, f"-XX:AOTCacheOutput={archives}/aot")), job, archives)
    return replace(vm, flags=(*vm.flags, "-XX:AOTMode=on", f"-XX:AOTCache={archives}/aot"))


def measure(suite: str, program: str, vm: Vm, job: Job, archives: Path | None) -> Sample:
    home = home_of(replace(vm, flags=tuple(flag for flag in vm.flags if not flag.startswith("-XX:AOT"))))
    command = job.arguments if job.is_script else [str(home / "bin/java"), *vm.flags, *job.arguments]
    environment = os.environ | {"JAVA_HOME": str(home), "PATH": f"{home}/bin:{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory(prefix="tamp-bench-") as scratch:
        out, err, cost, folder = (Path(scratch, name) for name in ("stdout", "stderr", "cost", "work"))
        environment["TAMP_ARCHIVE_DIR"] = str(archives or Path(scratch, "archives"))
        command = [str(STOPWATCH), str(cost), *command]
        folder.mkdir()
        with out.open("w") as out_file, err.open("w") as err_file:
            process = subprocess.Popen(
                command, stdout=out_file, stderr=err_file, env=environment, cwd=folder, process_group=0
            )
        limit = threading.Timer(TIME_LIMIT_SECONDS, os.killpg, [process.pid, signal.SIGKILL])
        limit.start()
        try:
            process.wait()
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        finally:
            limit.cancel()
        nanoseconds, peak_kb = map(int, cost.read_text().split()) if cost.exists() else (0, 0)
        stdout, stderr = out.read_text(errors="replace"), err.read_text(errors="replace")

    failure = ""
    if process.returncode != 0:
        failure = f"exit status {process.returncode}: {stderr[-2000:]}"
    elif job.expected is not None and stdout.strip() != job.expected:
        failure = f"printed {stdout.strip()!r}, not {job.expected!r}"
    figures = reported_figures(stdout, stderr) | {"process_ms": nanoseconds / 1e6, "peak_mb": peak_kb / 1024}
    output_hash = hashlib.sha256(stdout.encode()).hexdigest() if job.is_script else ""
    return Sample(suite, program, vm.name, figures, failure, output_hash)
