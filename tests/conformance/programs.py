"""Runs generated programs interpreted and compiled, and reduces those whose results differ."""

import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

from conformance.generator import Program, Statement
from conformance.inputs import COLLECTORS, CPU_LEVELS, OUTPUT
from runner.common import ROOT, Build, run_program

BATCH = 2500
DRIVER = ROOT / "tests/conformance/Driver.java"
# Only the making and hashing of inputs is compiled, since that would take most of the time.
HARNESS = "Inputs::* Driver::* Box::checksum Box::<init> Crate::<init> java.util.*::* jdk.internal.util.*::*".split()
HARNESS += "java.lang.*::*Bits java.lang.*::isNaN".split()
INTERPRETED = ["-Xbatch", *(f"-XX:CompileCommand=compileonly,{methods}" for methods in HARNESS)]
COMPILED = ["-Xbatch", "-XX:CompileThreshold=20", "-XX:BackEdgeThreshold=1000", "-XX:+PrintCompilation"]
# The batches take turns at these, which make the compiler emit other code.
SETTINGS: list[tuple[list[str], dict[str, str]]] = [([], {}) for _ in range(4)]
SETTINGS += [([], level) for level in CPU_LEVELS.values() if level]
SETTINGS += [([*flags, "-Xmx64m"], {}) for flags in COLLECTORS.values() if flags]
# The two lay loops out differently. ecj gets most batches, since it takes a quarter of the time.
JAVAC = ["com.sun.tools.javac.Main"]
ECJ = ["-Djdt.compiler.useSingleThread=true", "-cp", "/usr/share/java/eclipse-jdt-core.jar"]
ECJ += ["org.eclipse.jdt.internal.compiler.batch.Main", "-17"]
COMPILERS = [JAVAC] * 4 + [ECJ] * 16
PLANTED_BUGS = ["division", "unordered", "bounds", "shift"]


def generate(seeds: range) -> dict[str, str]:
    return {f"P{seed}": Program(seed).source(f"P{seed}") for seed in seeds}


class Comparison:
    def __init__(self, build: Build, flags: list[str], environment: dict[str, str], compiler: list[str]) -> None:
        self.compiler = compiler
        self.build, self.java, self.flags, self.environment = build, build.tamp_java(), flags, environment

    def run(self, folder: Path, is_compiled: bool, names: list[str]) -> tuple[dict[str, str], str]:
        """Each program's result, and all the output. A program that ends the VM has the VM's fate as its result."""
        results: dict[str, str] = {}
        output = ""
        flags, environment = ([*self.flags, *COMPILED], self.environment) if is_compiled else (INTERPRETED, {})
        while rest := [name for name in names if name not in results]:
            result = run_program([self.java, *flags, "-cp", folder, "Driver", *rest], 20 + len(rest) / 2, environment)
            results |= dict(re.findall(r"result (\w+) (-?\d+)$", result.stdout, re.MULTILINE))
            output += result.stdout
            if unfinished := [name for name in rest if name not in results]:
                results[unfinished[0]] = f"{result.describe_status()}: {result.stderr[:300]}"
        return results, output

    def prepare(self, folder: Path, sources: dict[str, str]) -> dict[str, str]:
        """Makes the class files, and returns the interpreter's results."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "Programs.java").write_text("\n".join(sources.values()))
        java = [str(self.build.jdk / "bin/java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn300m", "-Xms800m"]
        options: list[str | Path] = ["-g:none", "-nowarn", "-proc:none", "-d", folder, folder / "Programs.java", DRIVER]
        compilation = run_program([*java, *self.compiler, *options], timeout=1200)
        if compilation.status != 0:
            raise RuntimeError(compilation.stderr[:3000])
        return self.run(folder, False, list(sources))[0]

    def prepare_once(self, seeds: range) -> tuple[Path, dict[str, str]]:
        """Preparing takes most of the time and doesn't depend on the compiler, so its products are kept."""
        recipe = hashlib.sha256(DRIVER.read_bytes() + DRIVER.with_name("generator.py").read_bytes()).hexdigest()[:12]
        folder = OUTPUT / f"programs/{recipe}/{seeds.start}-{seeds.stop}"
        kept = folder / "interpreted.json"
        if kept.exists():
            return folder, json.loads(kept.read_text())
        expected = self.prepare(folder, generate(seeds))
        if all(re.fullmatch(r"-?\d+", result) for result in expected.values()):
            kept.write_text(json.dumps(expected))
        return folder, expected

    def failures(self, folder: Path, expected: dict[str, str]) -> dict[str, str]:
        """What is wrong with each of the programs for which something is."""
        actual, log = self.run(folder, True, list(expected))
        compiled = set(re.findall(r" (\w+)::(?:run|m\d) \(\d+ bytes\)(?!.*(?:SKIPPED|made not entrant))", log))
        failures = {name: "it was never compiled" for name in expected if name not in compiled}
        return failures | {name: f"{actual[name]}, not {one}" for name, one in expected.items() if actual[name] != one}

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
            folder = OUTPUT / "programs/reducing"
            failures = self.failures(folder, self.prepare(folder, sources)) if sources else {}
            return [trial for number, trial in enumerate(trials) if f"T{number}" in failures]

        while singles := failing([[one] for method in program.methods for one in method.descendants()]):
            spare = [trial[0] for trial in singles]
            for statement in (failing([spare[:count] for count in range(len(spare), 1, -1)]) or singles)[0]:
                statement.is_left_out = True
        return program.source(f"P{program.seed}")


def check(build: Build, first: int, count: int, flags: list[str]) -> bool:
    failed: list[int] = []
    for start in range(first, first + count, BATCH):
        more_flags, environment = SETTINGS[start // BATCH % len(SETTINGS)]
        comparison = Comparison(build, [*more_flags, *flags], environment, COMPILERS[start // BATCH % len(COMPILERS)])
        batch = comparison.prepare_once(range(start, min(start + BATCH, first + count)))
        for name, failure in comparison.failures(*batch).items():
            print(f"{name}: {failure}", flush=True)
            failed.append(int(name[1:]))
    print(f"{count} programs, {len(failed)} differ")
    if failed and count == 1:
        print(comparison.reduce(Program(first)))
    elif failed:
        print(f"To reduce one: tests/conformance/run programs --first {failed[0]} --count 1")
    return not failed


def check_planted(build: Build, count: int) -> bool:
    """Links a VM whose compiler has the bugs of planted_bugs.c. The programs must notice each, and nothing else."""
    folder = OUTPUT / "planted"
    folder.mkdir(exist_ok=True)
    link = ["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", f"-DTAMP_CHECKED={int(build.folder.name == 'checked')}", "-Isrc"]
    link += ["-Wl,--wrap=fold,--wrap=fold_comparison,-Bsymbolic,-z,noexecstack,--version-script=src/boot/exports.map"]
    sources = [source.relative_to(ROOT) for source in ROOT.glob("src/**/*.c")]
    objects = [path for source in sources if (path := build.folder / f"CMakeFiles/vm_objects.dir/{source}.o").exists()]
    output: list[str | Path] = ["-Wl,-soname,libjvm.so", "-lffi", "-lz", "-lm", "-o", folder / "libjvm.so"]
    subprocess.run([*link, "tests/conformance/planted_bugs.c", *objects, *output], check=True, cwd=ROOT)
    subprocess.run([build.tamp_java(), f"-XXaltjvm={folder}", "--version"], check=True, stdout=subprocess.DEVNULL)
    caught = {}
    for bug in "none", *PLANTED_BUGS:
        comparison = Comparison(build, [f"-XXaltjvm={folder}"], {"PLANTED_BUG": bug}, JAVAC)
        caught[bug] = len(comparison.failures(*comparison.prepare_once(range(count))))
        print(f"bug '{bug}': {caught[bug]} of {count} programs differ")
    return not caught.pop("none") and all(caught.values())
