"""libjvm.so as native code sees it: what it exports, and embedding it."""

import subprocess
import unittest
from pathlib import Path

from command_case import HERE, JDK, CommandCase

LIBRARY = "lib/server/libjvm.so"


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def interface_symbols(which: str, *libraries: Path) -> set[str]:
    names = run("nm", "--dynamic", "--just-symbols", "--without-symbol-versions", which, *libraries).split()
    return {name for name in names if name.startswith(("JVM_", "jio_"))}


class NativeInterfaceTest(CommandCase):
    def test_every_import_of_the_jdk_is_defined(self) -> None:
        imported = interface_symbols("--undefined-only", *JDK.glob("lib/*.so"))
        self.assertIn("JVM_DefineModule", imported)
        self.assertEqual(imported - interface_symbols("--defined-only", Path(self.output("home")) / LIBRARY), set())

    def test_options_are_read_in_the_encoding_of_the_locale(self) -> None:
        folder = self.scratch / "\N{GRINNING FACE}"
        folder.mkdir()
        (folder / "A.java").write_text(
            'class A { public static void main(String[] a) { System.out.print(System.getProperty("a")); } }'
        )
        self.output("javac", folder / "A.java")
        self.assertEqual(self.output("java", "-cp", folder, f"-Da=\xe9{folder.name}", "A"), f"\xe9{folder.name}")

    def test_embedding_answers_as_the_stock_jvm(self) -> None:
        program = self.scratch / "embedder"
        run("cc", f"-I{JDK}/include", f"-I{JDK}/include/linux", "-pthread", "-o", program, HERE / "embedder.c")
        self.assertEqual(run(program, Path(self.output("home")) / LIBRARY), run(program, JDK / LIBRARY))


if __name__ == "__main__":
    unittest.main()
