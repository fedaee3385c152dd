"""Builds and runs the fuzzers of this folder, under ASan and UBSan."""

import re
import resource
import struct
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from conformance.inputs import OUTPUT, CLASS_FILE_SOURCES, build_tool, classes_in, installed_jars
from runner.common import ROOT, Build

COMPILER = ["clang", "-O1", "-DTAMP_CHECKED=1", "-DARENA_EXACT_PIECES=1", "-fwrapv"]
COMPILER += ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
OPTION_SOURCES = "arguments flags foreign_flags log_option log_output option_words properties".split()


def class_seeds() -> Iterable[bytes]:
    return [data for _, data in classes_in(installed_jars()) if len(data) < 3000][::50]


def option_seeds() -> Iterable[bytes]:
    """Every option that the docs show, and every flag's name in each of its forms."""
    for word in set(re.findall(r"`(-[^`]+)`", "".join(page.read_text() for page in ROOT.glob("docs/*.md")))):
        if flag := re.fullmatch(r"(?:-XX:)?[-+±]?([A-Z]\w+)(=.*)?", word):
            yield f"-XX:{flag[1]}=64".encode() if flag[2] else f"-XX:+{flag[1]}".encode()
        else:
            yield word.replace(" ", "\n").encode()
    yield b"-Xlog:gc*=info,class+load:file=gc-%p-%t.log:time,tags:filecount=3,filesize=1m\n-ea:a.b..."
    yield b"-XX:VMOptionsFile=f\n--add-opens=a/b=c\0-Da='b c' # note\n-XX:CompileCommand=exclude,a/B::c"


def archive_seeds() -> Iterable[bytes]:
    """A plan that seals everything, and a file whose sections each hold 8 bytes."""
    count = len(re.findall(r"^    X\(", (ROOT / "src/archive/format.h").read_text(), re.MULTILINE))
    fields = b"TAMPARCH" + bytes(72)
    start = len(fields) + 16 * count + 8
    sections = b"".join(struct.pack("<QII", 0, start + 8 * number, 8) for number in range(count))
    yield struct.pack("<BBH", 15, 1, start) + fields + sections + bytes(8 + 8 * count)


@dataclass(frozen=True)
class Fuzzer:
    sources: list[str]
    seeds: Callable[[], Iterable[bytes]]
    wrapped: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)


FUZZERS = {
    "class": Fuzzer(CLASS_FILE_SOURCES, class_seeds),
    "archive": Fuzzer(["src/base/*.c", "src/archive/file.c", "src/archive/identity.c"], archive_seeds),
    # The parser keeps what it reads for the life of the process, so each process takes a limited number of inputs.
    "option": Fuzzer(
        ["src/base/*.c", "src/os/*.c", *(f"src/boot/{name}.c" for name in OPTION_SOURCES)],
        option_seeds,
        ["os_read_file", "fopen", "rename", "exit"],
        ["-detect_leaks=0", "-runs=100000", "-max_len=512"],
    ),
}


def corpus_of(name: str) -> Path:
    corpus = OUTPUT / f"{name}-corpus"
    if not corpus.exists():
        corpus.mkdir()
        for number, data in enumerate(FUZZERS[name].seeds()):
            (corpus / str(number)).write_bytes(data)
    return corpus


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(build: Build, name: str, seconds: int) -> bool:
    fuzzer = FUZZERS[name]
    wraps = [f"-Wl,--wrap={function}" for function in fuzzer.wrapped]
    tool, corpus = build_tool(build, f"{name}_fuzzer", [*COMPILER, *wraps], fuzzer.sources), corpus_of(name)
    options = ["-max_len=4096", "-timeout=60", "-verbosity=0", "-print_final_stats=1", *fuzzer.options]
    environment = {"ASAN_OPTIONS": "detect_leaks=0"} if "-detect_leaks=0" in options else None
    inputs, end, cpu = 0, time.monotonic() + seconds, children_cpu_seconds()
    while (left := end - time.monotonic()) > 0:
        command: list[str | Path] = [tool, f"-max_total_time={int(left) + 1}", f"-seed={inputs + 1}", *options, corpus]
        result = subprocess.run(command, cwd=OUTPUT, env=environment, stderr=subprocess.PIPE, errors="replace")
        if result.returncode != 0:
            print(result.stderr[-5000:])
            return False
        inputs += int(re.findall(r"number_of_executed_units: (\d+)", result.stderr)[0])
    cpu = children_cpu_seconds() - cpu
    print(f"{name}: {inputs} inputs in {seconds} s ({cpu:.0f} s of CPU time), nothing found")
    return True
