"""Runs Soak.java under each collector at once, and checks that its memory stays flat once it has warmed up."""

import re
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor

from conformance.inputs import COLLECTORS, OUTPUT
from runner.common import ROOT, Build, Result, run_program

JARS = [f"/usr/share/java/{name}.jar" for name in ("tomcat10-embed-core", "jakarta-annotation-api", "h2")]
REQUESTS_A_SECOND = 1000
# The last third of a run may use this much more than the middle third. The first is for warming up.
GROWTH, SLACK_KB = 1.05, 1024
WARM_UP_SECONDS = 100


def went_well(name: str, result: Result, is_warm: bool) -> bool:
    if result.status != 0:
        print(f"{name}: {result.describe_status()}\n{result.stdout}{result.stderr[-3000:]}")
        return False
    collections = re.findall(r"collections=(\d+)", result.stdout)[-1]
    print(f"{name}: {result.stdout.splitlines()[-1]}, over {collections} collections")
    flat = True
    for measure in "resident", "heap", "other":
        samples = [int(size) for size in re.findall(rf"{measure}=(\d+)", result.stdout)]
        middle, last = statistics.median(samples[5:10]), statistics.median(samples[10:])
        flat &= last <= middle * GROWTH + SLACK_KB
        print(f"  {measure}: {middle} KB in the middle third, {last} KB in the last; all samples:", *samples)
    return flat or not is_warm


def check(build: Build, seconds: int, flags: list[str]) -> bool:
    folder, java = OUTPUT / "soak", build.tamp_java()
    path = ":".join([str(folder), *JARS])
    subprocess.run(
        [build.jdk / "bin/javac", "-cp", path, "-d", folder, ROOT / "tests/conformance/Soak.java"], check=True
    )

    def run(name: str) -> Result:
        (folder / name).mkdir(exist_ok=True)
        command = [str(java), "-Xmx96m", *COLLECTORS[name], *flags, "-cp", path, "Soak"]
        return run_program([*command, str(seconds), str(REQUESTS_A_SECOND)], seconds + 300, folder=folder / name)

    with ThreadPoolExecutor(len(COLLECTORS)) as pool:
        results = zip(COLLECTORS, pool.map(run, COLLECTORS))
        return all([went_well(name, result, seconds / 3 >= WARM_UP_SECONDS) for name, result in results])
