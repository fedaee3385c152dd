"""Java programs whose standard output and exit status on Tamp must equal those on the stock JVM."""

import difflib
import hashlib
import json
import re
import shlex
import shutil
import tempfile
import threading
from dataclasses import asdict
from functools import partial
from pathlib import Path

from runner.common import ROOT, Build, Case, Result, run_program

SOURCES = ROOT / "tests/java"
SUPPORT = SOURCES / "support"
OUTPUT = ROOT / "build/java-tests"
ASM = [f"/usr/share/java/{name}.jar" for name in ("asm", "asm-tree", "asm-commons")]
MODES: dict[str, list[str]] = {
    "int": ["-Xint"],
    "mixed": [],
    "comp": ["-Xcomp"],
    "deopt": ["-Xcomp", "-XX:+DeoptimizeALot"],
    "gc": ["-XX:CollectEvery=50"],
    "satb": ["-XX:+UseShenandoahGC", "-XX:ShenandoahGCHeuristics=aggressive", "-XX:+VerifyHeap"],
    "traversal": [
        "-XX:+UseShenandoahGC",
        "-XX:ShenandoahGCMode=traversal",
        "-XX:ShenandoahGCHeuristics=aggressive",
        "-XX:+VerifyHeap",
    ],
}
DIRECTIVE = re.compile(
    r"^// *(flags|tamp-flags|javac-flags|exports|modes|timeout|status|since|until): *(.*)$", re.MULTILINE
)
MAIN = re.compile(r"^ {0,4}public static void main\(", re.MULTILINE)
SHOWN_LINES = 25


def is_test(source: Path) -> bool:
    return SUPPORT not in source.parents and bool(MAIN.search(source.read_text()))


class JavaTest:
    def __init__(self, source: Path, build: Build) -> None:
        self.source, self.build = source, build
        self.name = str(source.relative_to(SOURCES).with_suffix(""))
        self.folder = OUTPUT / str(build.jdk_version()) / self.name
        self.directives: dict[str, list[str]] = {}
        for key, value in DIRECTIVE.findall(source.read_text()):
            self.directives.setdefault(key, []).extend(shlex.split(value))
        self.exports = [f"--add-exports={package}=ALL-UNNAMED" for package in self.words("exports")]
        self.class_path = ":".join([str(self.folder), *ASM])
        self.compile_errors = ""
        self.stock_lock = threading.Lock()

    def words(self, directive: str) -> list[str]:
        return self.directives.get(directive, [])

    def number(self, directive: str, default: int) -> int:
        return int(self.directives.get(directive, [str(default)])[0])

    def stamp(self) -> Path:
        """A file that exists when the classes were made from the present sources and JDK."""
        shared = [*self.source.parent.glob("*.[hc]"), *SUPPORT.rglob("*.java")]
        shared += [path for path in self.source.parent.glob("*.java") if not is_test(path)]
        inputs = [self.source, self.build.jdk / "release", *sorted(shared)]
        return self.folder / hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()

    def javac_arguments(self) -> list[str]:
        return [
            *("-g", "-proc:none", "-encoding", "UTF-8", "-d", str(self.folder), "-cp", self.class_path),
            *("-sourcepath", f"{self.source.parent}:{SUPPORT}", *self.exports, *self.words("javac-flags")),
            str(self.source),
        ]

    def compile_native_library(self) -> str:
        source, include = self.source.with_suffix(".c"), self.build.jdk / "include"
        if not source.exists():
            return ""
        flags = ["-std=gnu11", "-D_GNU_SOURCE", "-O1", "-g", "-shared", "-fPIC", "-pthread", "-Wall", "-Werror"]
        library = self.folder / f"lib{source.stem}.so"
        result = run_program(["cc", *flags, f"-I{include}", f"-I{include}/linux", "-o", library, source], timeout=120)
        return "" if result.status == 0 else f"cc: {result.describe_status()}\n{result.stderr}"

    def command(self, java: Path, flags: list[str]) -> list[str]:
        common = [f"-Djava.library.path={self.folder}", "-cp", self.class_path, *self.exports, *self.words("flags")]
        return [str(java), *common, *flags, self.source.stem]

    def run(self, command: list[str], archives: str = "off") -> Result:
        with tempfile.TemporaryDirectory(prefix="tamp-test-") as scratch:
            return run_program(command, self.number("timeout", 60), {"TAMP_ARCHIVE_DIR": archives}, Path(scratch))

    def stock_result(self) -> Result:
        with self.stock_lock:
            saved = self.folder / "stock.json"
            if saved.exists():
                return Result(**json.loads(saved.read_text()))
            result = self.run(self.command(self.build.jdk / "bin/java", ["-XX:-OmitStackTraceInFastThrow"]))
            if result.status == self.number("status", 0):
                saved.write_text(json.dumps(asdict(result)))
            return result

    def check(self, java: Path, mode: str) -> str | None:
        if self.compile_errors:
            return self.compile_errors
        expected = self.stock_result()
        if expected.status != self.number("status", 0):
            return f"on the stock JVM: {expected.describe_status()}\n{expected.stdout}{expected.stderr}"
        if mode == "stock":
            print(f"== {self.name}\n{expected.stdout}", end="")
            return None
        # -showversion prints java.vm.name on standard error, from the very process that runs the test.
        command = self.command(java, ["-showversion", *MODES[mode], *self.words("tamp-flags")])
        command[1:1] = self.build.flags
        if mode != "mixed":
            return find_fault(command, expected, self.run(command))
        with tempfile.TemporaryDirectory(prefix="tamp-archives-") as archives:
            if fault := find_fault(command, expected, self.run(command, archives)):
                return fault
            fault = find_fault(command, expected, self.run(command, archives))
            return fault and f"in the second run, from the first one's archive: {fault}"


def find_fault(command: list[str], expected: Result, actual: Result) -> str | None:
    if (actual.status, actual.stdout) == (expected.status, expected.stdout):
        return None if re.search("^Tamp ", actual.stderr, re.MULTILINE) else f"it ran on another VM\n{actual.stderr}"
    heading = "the output differs" if actual.status == expected.status else actual.describe_status()
    wanted, found = expected.stdout.splitlines(), actual.stdout.splitlines()
    difference = list(difflib.unified_diff(wanted, found, "stock", "tamp", n=0, lineterm=""))
    errors = [line for line in actual.stderr.splitlines() if not line.startswith(("openjdk ", "OpenJDK ", "Tamp 64"))]
    return "\n".join([heading, shlex.join(command), *difference[:SHOWN_LINES], *errors[:SHOWN_LINES]])


def compile_stale(tests: list[JavaTest], jdk: Path) -> None:
    """Compiles each test into its own folder, all in one run of the compiler's JVM."""
    stale = [test for test in tests if not test.stamp().exists()]
    if not stale:
        return
    for test in stale:
        shutil.rmtree(test.folder, ignore_errors=True)
        test.folder.mkdir(parents=True)
        (test.folder / "javac.arguments").write_text("\n".join(test.javac_arguments()))
    driver: list[str | Path] = [jdk / "bin/java", "-XX:TieredStopAtLevel=1", ROOT / "tests/runner/CompileEach.java"]
    result = run_program([*driver, *(test.folder for test in stale)], timeout=600)
    for test in stale:
        report = test.folder / "javac.errors"
        test.compile_errors = report.read_text() if report.exists() else f"javac did not run\n{result.stderr}"
        test.compile_errors += test.compile_native_library()
        if not test.compile_errors:
            test.stamp().touch()


def cases(build: Build, wanted: re.Pattern[str], modes: list[str] | None) -> list[Case]:
    sources = [path for path in sorted(SOURCES.glob("*/*.java")) if is_test(path)]
    tests = [test for test in (JavaTest(source, build) for source in sources) if wanted.search(test.name)]
    tests = [test for test in tests if test.number("since", 0) <= build.jdk_version() <= test.number("until", 99)]
    if not tests:
        return []
    compile_stale(tests, build.jdk)
    java = Path() if modes == ["stock"] else build.tamp_java()
    return [
        Case(f"{test.name} [{mode}]", partial(test.check, java, mode))
        for mode in modes or MODES
        for test in tests
        if mode in ["stock", *(test.words("modes") or MODES)]
    ]
