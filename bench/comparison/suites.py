"""What is measured: which programs, on which VMs, and which of their figures."""

import functools
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from comparison.measure import RESULTS, ROOT, Job, Vm, jdk25_home, stock_home

BENCH = ROOT / "bench"
WORKLOADS = sorted(path.parent.name for path in BENCH.glob("workloads/*/workload.conf"))
MORE_WORKLOADS = sorted(path.parent.name for path in BENCH.glob("more-workloads/*/workload.conf"))
# The heap that each needs, and the figure to read.
GC_PROGRAMS = {
    "AllocationRate": ("-Xmx1g", "elapsed_ms"),
    "FullCompaction small": ("-Xmx2g", "median_ms"),
    "FullCompaction spanning": ("-Xmx2g", "median_ms"),
    "FullCompaction mixed": ("-Xmx2g", "median_ms"),
    "Footprint": ("-Xmx2g", "live_bytes"),
    "CacheLatency": ("-Xmx1500m", "p999_ms"),
    "HiddenArray busy": ("-Xmx1g", "median_stall_ms"),
    "Locality list": ("-Xmx1g", "after_ns"),
    "Locality array": ("-Xmx1g", "after_ns"),
}

TAMP, HOTSPOT = Vm("tamp", "Tamp"), Vm("hotspot", "HotSpot")
C1 = Vm("c1", "HotSpot C1", ("-XX:TieredStopAtLevel=1",))
PARALLEL = Vm("hotspot", "HotSpot Parallel", ("-XX:+UseParallelGC",))
PARALLEL_25 = Vm("hotspot25", "HotSpot 25 Parallel", PARALLEL.flags, is_jdk25=True)
COMPACT_25 = Vm("hotspot25", "HotSpot 25, compact headers", ("-XX:+UseCompactObjectHeaders",), is_jdk25=True)
TRAINED = Vm("tamp", "Tamp", is_trained=True)
TRAINED_25 = Vm("hotspot25", "HotSpot 25, AOT cache", is_jdk25=True, is_trained=True)
UNARCHIVED = Vm("tamp-off", "Tamp, no archives", ("-Xshare:off",))
SHENANDOAH = ("-XX:+UseShenandoahGC", "-Xlog:gc,gc+stats:stderr")
SATB, TRAVERSAL = CONCURRENT = [
    Vm(f"tamp-{mode}", f"Tamp {mode}", (*SHENANDOAH, f"-XX:ShenandoahGCMode={mode}")) for mode in ("satb", "traversal")
]
SHENANDOAH_25 = Vm("shenandoah25", "HotSpot 25 Shenandoah", ("-XX:+UseShenandoahGC", "-Xlog:gc:stderr"), is_jdk25=True)
COLLECTORS = [
    *CONCURRENT,
    Vm("tamp", "Tamp parallel", ("-Xlog:gc",)),
    SHENANDOAH_25,
    Vm("zgc25", "HotSpot 25 ZGC", ("-XX:+UseZGC", "-Xlog:gc+phases:stderr"), is_jdk25=True),
    Vm("g1-25", "HotSpot 25 G1", ("-XX:+UseG1GC", "-Xlog:gc:stderr"), is_jdk25=True),
]
UNFLUSHED = (*SHENANDOAH, "-XX:ShenandoahMaxSATBBufferFlushes=0")
SHORTCUTS = [Vm(f"tamp{limit}", f"Limit {limit}", (*UNFLUSHED, f"-XX:SATBShortcutLimit={limit}")) for limit in (50, 0)]
# With the heap for each.
LONG_SERVICES = {
    "CacheLatency 100 60000 60": "400m",
    "CacheLatency 4096 60000 75": "6g",
    "ParkedThreads 1000 100 60000 60": "400m",
}
CHANGING_HEAPS = {"CacheLatency 500 60000 40": "1500m", "ChangingGraph": "4g", "ChangingGraph 44 100000 180": "4g"}
PHASES = "-Xlog:gc,gc+phases"
LOGGING = Vm("tamp", "Tamp", (PHASES,))
WORKERS = [Vm(f"tamp{count}", f"{count} at work", (f"-XX:ParallelGCThreads={count}",)) for count in (2, 1)]
LAYOUTS = [
    LOGGING,
    Vm("tamp-plain", "No alternation", (PHASES, "-XX:-AlternateFields")),
    Vm("tamp-classes", "No table", (PHASES, "-XX:-UseShapeTable")),
    Vm("tamp-neither", "Neither", (PHASES, "-XX:-AlternateFields", "-XX:-UseShapeTable")),
]
INTERPRETERS = [Vm(vm.name, vm.label, ("-Xint", "-Xshare:off")) for vm in (TAMP, HOTSPOT)]


@dataclass(frozen=True)
class Table:
    title: str
    figure: str | dict[str, str]  # one for all programs, which then get a geometric mean, or one for each


@dataclass(frozen=True)
class Suite:
    name: str
    title: str
    programs: Sequence[str]
    job: Callable[[str], Job]
    vms: Sequence[Vm]  # Tamp is first
    tables: Sequence[Table]
    repeats: int = 5


def workload_job(size: str, iterations: int, name: str) -> Job:
    folder = BENCH / ("workloads" if name in WORKLOADS else "more-workloads")
    command = [str(BENCH / "workloads/run"), "--dir", str(folder), "--size", size]
    command += ["--iterations", str(iterations), "--print", name]
    results = dict(line.split(" ", 1) for line in (folder / name / "expected.txt").read_text().splitlines())
    return Job(subprocess.check_output(command, text=True).splitlines(), results[size])


@functools.cache
def gc_classes() -> Path:
    classes = RESULTS.parent / "gcbench"
    subprocess.check_call([stock_home() / "bin/javac", "-d", classes, *BENCH.glob("gcbench/*.java")])
    return classes


def gc_job(name: str, with_heap_size: bool = True) -> Job:
    return Job([*([GC_PROGRAMS[name][0]] if with_heap_size else []), "-cp", str(gc_classes()), *name.split()])


def gc_job_in(heap: str, name: str) -> Job:
    return Job([f"-Xmx{heap}", "-cp", str(gc_classes()), *name.split()])


def gc_job_among(heaps: dict[str, str], name: str) -> Job:
    return gc_job_in(heaps[name], name)


def gc_suite(name: str, title: str, programs: list[str], vms: list[Vm], table: Table, heap: str = "2g") -> Suite:
    return Suite(name, title, programs, partial(gc_job_in, heap), vms, [table], 3)


def hello_job(_: str) -> Job:
    folder = RESULTS.parent / "hello"
    subprocess.check_call([stock_home() / "bin/javac", "-d", folder, BENCH / "Hello.java"])
    subprocess.check_call([stock_home() / "bin/jar", "cf", "hello.jar", "Hello.class"], cwd=folder)
    return Job(["-cp", str(folder / "hello.jar"), "Hello"], "Hello, world")


def parked_job(name: str) -> Job:
    folder = RESULTS.parent / "virtual"
    subprocess.check_call([jdk25_home() / "bin/javac", "-d", folder, BENCH / f"virtual/{name}.java"])
    return Job(["-cp", str(folder), name])


def on_jdk25(suite: Suite) -> Suite:
    """The suite with Tamp on JDK 25, against that release's HotSpot."""
    vms = [replace(vm, label=f"{vm.label} (25)", is_jdk25=True) for vm in suite.vms if vm.name != C1.name]
    return replace(suite, name=f"{suite.name}-25", title=f"{suite.title}, on JDK 25", vms=vms)


def script_job(folder: str, name: str) -> Job:
    return Job([str(BENCH / folder / name / "run")], is_script=True)


def tool_job(name: str) -> Job:
    if name == "javac":
        return Job(["javac", "-d", "classes", *map(str, sorted(BENCH.glob("gcbench/*.java")))], is_script=True)
    if name == "maven":  # after its tests, Debian's Surefire waits for ten seconds on any VM
        return Job([*script_job("ecosystem", name).arguments, "-DskipTests"], is_script=True)
    job = workload_job("small", 1, "jackson")
    return replace(job, arguments=["--add-opens", "java.base/java.lang=ALL-UNNAMED", *job.arguments])


def script_suite(folder: str, title: str) -> Suite:
    programs = sorted(path.parent.name for path in BENCH.glob(f"{folder}/*/run"))
    title += ", with their output compared"
    return Suite(folder, title, programs, partial(script_job, folder), [TAMP, HOTSPOT], [PROCESS, PEAK], 1)


SMALL, LARGE, WARM = (partial(workload_job, *size) for size in [("small", 1), ("large", 1), ("large", 40)])
PROCESS, PEAK = Table("Whole process, ms", "process_ms"), Table("Peak resident memory, MB", "peak_mb")
WARM_TIME = Table("Median of the last 10 iterations, ms", "warm_ms")
STEADY = [WARM_TIME, Table("The first five iterations, ms", "warm_up_ms"), PEAK]
STEADY += [Table("99th-percentile pause, ms", "pause_p99_ms")]
WITH_PAUSES = [replace(vm, flags=(*vm.flags, "-Xlog:gc:stderr")) for vm in (TAMP, C1, HOTSPOT)]
GC_FIGURES = Table("Each program's own figure", {name: figure for name, (_, figure) in GC_PROGRAMS.items()})
SHAPES = [f"FullCompaction {shape}" for shape in ("small", "mixed", "spanning")]
STALL = Table("Stall, ms", "median_stall_ms")
PAUSE_LIMITS = [Table("Pause, p99, ms", "pause_p99_ms"), Table("Longest pause, ms", "pause_max_ms")]
PAUSE_LIMITS += [Table("Degenerated and full collections", "fallbacks")]
CYCLES = Table("Cycles", "cycles")
PAUSE = Table("Pause, ms", "median_ms")

SUITES = [
    Suite("hello", "Hello world, from a jar", ["Hello"], hello_job, [TRAINED, HOTSPOT], [PROCESS, PEAK], 21),
    Suite("startup", "Small workloads, first run", WORKLOADS, SMALL, [TAMP, HOTSPOT], [PROCESS, PEAK]),
    Suite("restart", "Small workloads, later runs", WORKLOADS, SMALL, [TRAINED, HOTSPOT], [PROCESS, PEAK]),
    Suite(
        "restart-aot", "Small workloads, later runs, against JDK 25", WORKLOADS, SMALL, [TRAINED, TRAINED_25], [PROCESS]
    ),
    Suite(
        "restart-tools",
        "The javac command, a Maven build and a run with --add-opens",
        ["javac", "maven", "add-opens"],
        tool_job,
        [TRAINED, Vm("tamp-first", "Tamp's first run"), HOTSPOT],
        [PROCESS],
        3,
    ),
    Suite(
        "warm-archived",
        "Large workloads, with archives and without",
        WORKLOADS,
        WARM,
        [TRAINED, UNARCHIVED],
        [WARM_TIME],
        3,
    ),
    Suite("warm", "Large workloads, 40 iterations", WORKLOADS, WARM, WITH_PAUSES, [*STEADY, PROCESS], 3),
    Suite("more", "More programs, 40 iterations", MORE_WORKLOADS, WARM, WITH_PAUSES[::2], STEADY, 3),
    Suite("interpreter", "Small workloads, -Xint -Xshare:off", WORKLOADS, SMALL, INTERPRETERS, [PROCESS], 3),
    Suite("gc", "Collector benchmarks", list(GC_PROGRAMS), gc_job, [TAMP, PARALLEL], [GC_FIGURES, PEAK], 3),
    Suite("large", "Large workloads, one iteration", WORKLOADS, LARGE, [TAMP, HOTSPOT], [PROCESS, PEAK]),
    Suite("compiled", "Small workloads, -Xcomp", WORKLOADS, SMALL, [Vm("tamp", "Tamp", ("-Xcomp",))], [PROCESS], 1),
    Suite(
        "gc-defaults",
        "Collector benchmarks, default flags",
        list(GC_PROGRAMS),
        partial(gc_job, with_heap_size=False),
        [TAMP],
        [PROCESS],
        1,
    ),
    script_suite("programs", "Debian's programs"),
    script_suite("ecosystem", "Build tools, languages, agents and libraries"),
    script_suite("cluster", "Spark's master, workers and driver"),
    gc_suite("footprint", "Live bytes", ["Footprint"], [TAMP, HOTSPOT, COMPACT_25], Table("Bytes", "live_bytes")),
    gc_suite("compaction", "Full collections of 1 GB", SHAPES, [TAMP, PARALLEL, PARALLEL_25], PAUSE),
    gc_suite("workers", "Full collections by two workers and by one", SHAPES[:2], WORKERS, PAUSE),
    gc_suite(
        "scaling",
        "Full collections of 400 MB and of 4 GB",
        [f"{shape} {size}" for shape in SHAPES[:2] for size in (400, 4096)],
        [LOGGING],
        Table("Pause for each live GB, ms", "ms_per_gb"),
        "8g",
    ),
    gc_suite(
        "balance",
        "The idlest worker of a full collection",
        [SHAPES[2], "HugeArray"],
        [LOGGING],
        Table("Idle, % of the pause", "idle_percent"),
    ),
    gc_suite("layout", "What the field layout buys", ["DeepHierarchy"], LAYOUTS, Table("Marking, ms", "marking_ms")),
    gc_suite(
        "unloading",
        "100,000 classes defined and dropped",
        ["ClassChurn loaders", "ClassChurn hidden"],
        [TAMP, HOTSPOT],
        Table("Growth of peak memory in the second half, %", "growth_percent"),
    ),
    gc_suite(
        "exhaustion",
        "Four threads fill 256 MB",
        ["FillHeap"],
        [TAMP],
        Table("Until all recover, ms", "elapsed_ms"),
        "256m",
    ),
    Suite(
        "latency",
        "Requests to a cache of 500 MB",
        ["CacheLatency 500 60000 30"],
        partial(gc_job_in, "1500m"),
        COLLECTORS,
        [Table("Request, p99.9, ms", "p999_ms"), *PAUSE_LIMITS, PEAK],
        1,
    ),
    Suite(
        "pauses",
        "Pauses with 100 MB live, with 4 GB, and with 1,000 parked threads",
        list(LONG_SERVICES),
        partial(gc_job_among, LONG_SERVICES),
        CONCURRENT,
        [Table("Pause while serving, p99, ms", "serving_pause_p99_ms"), *PAUSE_LIMITS, CYCLES],
        1,
    ),
    Suite(
        "collector-time",
        "What the concurrent modes spend on the same run",
        list(CHANGING_HEAPS),
        partial(gc_job_among, CHANGING_HEAPS),
        [TRAVERSAL, SATB],
        [
            Table("Processor time of the collector's threads, ms", "collector_cpu_ms"),
            Table("Traversal, or marking alone, ms for each cycle", "tracing_ms_each_cycle"),
            CYCLES,
        ],
        1,
    ),
    Suite(
        "warm-concurrent",
        "Large workloads with -Xmx1g, against the default collector",
        WORKLOADS,
        WARM,
        [replace(vm, flags=(*vm.flags, "-Xmx1g")) for vm in (SATB, replace(TAMP, label="Tamp parallel"))],
        [WARM_TIME, PEAK],
        1,
    ),
    gc_suite(
        "hidden",
        "An array hidden in a store log",
        [f"HiddenArray {mode}" for mode in ("busy", "quiet", "visible")],
        CONCURRENT,
        STALL,
        "1g",
    ),
    Suite(
        "shortcuts",
        "The same, with flushes off",
        ["HiddenArray busy"],
        partial(gc_job_in, "1g"),
        SHORTCUTS,
        [
            STALL,
            Table("Final mark, ms for each cycle", "final_mark_ms_each_cycle"),
            Table("Finishing queues, ms for each cycle", "finish_queues_ms_each_cycle"),
        ],
        3,
    ),
    Suite(
        "locality",
        "Walking shuffled data",
        ["Locality list", "Locality array"],
        partial(gc_job_in, "1g"),
        [TRAVERSAL, SHENANDOAH_25],
        [Table("Speed-up after collections", "ratio"), Table("Each node after collections, ns", "after_ns")],
        3,
    ),
    gc_suite(
        "throughput",
        "Allocating under a concurrent collector",
        ["AllocationRate"],
        COLLECTORS,
        Table("Time, ms", "elapsed_ms"),
        "1g",
    ),
]
SUITES += [on_jdk25(suite) for suite in SUITES if suite.name in ("hello", "startup", "restart", "warm")]
SUITES += [
    on_jdk25(
        Suite(
            "parked",
            "A million virtual threads",
            ["ParkedThreads"],
            parked_job,
            [TAMP, HOTSPOT, *CONCURRENT],
            [
                Table("Starting and parking one, ns", "start_ns"),
                Table("Waking one until it parks again, ns", "switch_ns"),
                Table("Live heap for one, bytes", "live_bytes"),
                Table("OS threads", "os_threads"),
                PEAK,
            ],
            3,
        )
    )
]
