"""What the long checks share: their folder, the installed jars and the building of their C tools."""

import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

from runner.common import ROOT, Build

OUTPUT = ROOT / "build/conformance"
ASM = "/usr/share/java/asm.jar"
CLASS_FILE_SOURCES = ["src/classfile/*.c", "src/base/*.c", "src/os/file.c", "src/runtime/jimage.c"]
CLASS_FILE_SOURCES += ["tests/unit/classfile/exercise.c", "tests/unit/classfile/samples.c"]
COLLECTORS = {mode: ["-XX:+UseShenandoahGC", f"-XX:ShenandoahGCMode={mode}"] for mode in ("satb", "traversal")}
COLLECTORS["parallel"] = []
# The environment that hides processor features from the C library, and so from Tamp.
CPU_LEVELS = {
    name: {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=" + ",".join(f"-{one}" for one in hidden.split())} if hidden else {}
    for name, hidden in {
        "native": "",
        "x86-64-v3": "AVX512F AVX512BW AVX512VL AVX512DQ AVX512CD",
        "x86-64-v2": "AVX512F AVX512BW AVX512VL AVX512DQ AVX512CD AVX2 AVX FMA BMI1 BMI2 LZCNT MOVBE",
        "SSE2": "AVX512F AVX512BW AVX512VL AVX512DQ AVX512CD AVX2 AVX FMA BMI1 BMI2 LZCNT MOVBE SSE4_2 SSE4_1 SSSE3 POPCNT",
    }.items()
}


def installed_jars() -> list[Path]:
    return sorted({jar.resolve() for jar in Path("/usr/share/java").glob("*.jar") if jar.exists()})


def classes_in(jars: list[Path]) -> Iterator[tuple[str, bytes]]:
    for jar in jars:
        with zipfile.ZipFile(jar) as archive:
            for name in archive.namelist():
                if name.endswith(".class") and not name.endswith("module-info.class"):
                    yield f"{jar.name}/{name}", archive.read(name)


def build_tool(build: Build, name: str, compiler: list[str], patterns: list[str]) -> Path:
    """Links one of this folder's C programs with the VM's sources that the patterns match."""
    flags = ["-std=gnu11", "-D_GNU_SOURCE", "-g", "-Isrc", "-Itests/unit", f'-DTEST_JDK="{build.jdk}"']
    flags += [f"-I{build.jdk}/include", f"-I{build.jdk}/include/linux"]
    sources = [source for pattern in [*patterns, f"tests/conformance/{name}.c"] for source in ROOT.glob(pattern)]
    subprocess.run([*compiler, *flags, *sources, "-lm", "-o", OUTPUT / name], check=True, cwd=ROOT)
    return OUTPUT / name
