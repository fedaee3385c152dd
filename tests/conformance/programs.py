"""Runs generated programs interpreted and compiled, and reduces those whose results differ."""

import re
import shutil
from pathlib import Path

from conformance.generator import Program, Statement
from runner.common import ROOT, Build, run_program

BATCH = 250
# Only the making and hashing of inputs is compiled, since that would take most of the time.
INTERPRETED = [f"-XX:CompileCommand=compileonly,{name}::*" for name in ("Inputs", "java.util.*")]
COMPILED = ["-Xbatch", "-XX:CompileThreshold=20", "-XX:BackEdgeThreshold=1000", "-XX:+PrintCompilation"]
OUTPUT = ROOT / "build/conformance/programs"


class Comparison:
    def __init__(self, build: Build, flags: list[str]) -> None:
        self.build, self.java, self.flags = build, build.tamp_java(), flags

    def run(self, folder: Path, flags: list[str], names: list[str]) -> tuple[dict[str, str], str]:
        """Each program's result, and all the output. A program that ends the VM has the VM's fate as its result."""
        results: dict[str, str] = {}
        output = ""
        while rest := [name for name in names if name not in results]:
            result = run_program([self.java, *flags, "-cp", folder, "Driver", *rest], timeout=20 + len(rest) / 2)
            results |= dict(re.findall(r"result (\w+) (-?\d+)$", result.stdout, re.MULTILINE))
            output += result.stdout
            if unfinished := [name for name in rest if name not in results]:
                results[unfinished[0]] = f"{result.describe_status()}: {result.stderr[:300]}"
        return results, output

    def failures(self, folder: Path, sources: dict[str, str]) -> dict[str, str]:
        """What is wrong with each of the programs for which something is."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "Programs.java").write_text("\n".join(sources.values()))
        javac: list[str | Path] = [self.build.jdk / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
        files = [folder / "Programs.java", ROOT / "tests/conformance/Driver.java"]
        compilation = run_program([*javac, "-nowarn", "-proc:none", "-d", folder, *files], timeout=600)
        if compilation.status != 0:
            raise RuntimeError(compilation.stderr[:3000])
        expected, _ = self.run(folder, INTERPRETED, list(sources))
        actual, log = self.run(folder, [*COMPILED, *self.flags], list(sources))
        compiled = set(re.findall(r"(\w+)::(?:run|m\d) \(\d+ bytes\)(?!.*(?:SKIPPED|made not entrant))", log))
        failures = {name: "it was never compiled" for name in sources if name not in compiled}
        return failures | {
            name: f"{actual[name]}, not {expected[name]}" for name in sources if actual[name] != expected[name]
        }

    def reduce(self, program: Program) -> str:
        """Each round tries leaving out every statement singly, and then as many as possible of those that could go."""

        def without(statements: list[Statement], name: str) -> str:
            for statement in statements:
                statement.is_left_out = True
            source = program.source(name)
            for statement in statements:
                statement.is_left_out = False
            return source

        def failing(trials: list[list[Statement]]) -> list[list[Statement]]:
            sources = {f"T{number}": without(trial, f"T{number}") for number, trial in enumerate(trials)}
            failures = self.failures(OUTPUT / "reducing", sources) if sources else {}
            return [trial for number, trial in enumerate(trials) if f"T{number}" in failures]

        while singles := failing([[one] for method in program.methods for one in method.descendants()]):
            spare = [trial[0] for trial in singles]
            for statement in (failing([spare[:count] for count in range(len(spare), 1, -1)]) or singles)[0]:
                statement.is_left_out = True
        return program.source(f"P{program.seed}")


def check(build: Build, first: int, count: int, flags: list[str]) -> bool:
    comparison = Comparison(build, flags)
    failed: list[int] = []
    for start in range(first, first + count, BATCH):
        sources = {
            f"P{seed}": Program(seed).source(f"P{seed}") for seed in range(start, min(start + BATCH, first + count))
        }
        for name, failure in comparison.failures(OUTPUT / str(first), sources).items():
            print(f"{name}: {failure}", flush=True)
            failed.append(int(name[1:]))
    print(f"{count} programs, {len(failed)} differ")
    if failed and count == 1:
        print(comparison.reduce(Program(first)))
    elif failed:
        print(f"To reduce one: tests/conformance/run programs --first {failed[0]} --count 1")
    return not failed
