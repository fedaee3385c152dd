"""The base of the archive tests: a small application in several packagings, and a home that has its base layer."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from command_case import HERE, JDK, TAMP, CommandCase

Files = dict[str, bytes]
WORD = "parts/Word.class"
LONG_AGO = 1_600_000_000


def compile_tree(name: str) -> Files:
    with tempfile.TemporaryDirectory() as out:
        subprocess.check_call([JDK / "bin/javac", "-d", out, *(HERE / "archived" / name).glob("*.java")])
        return {str(path.relative_to(out)): path.read_bytes() for path in Path(out).rglob("*.class")}


class ArchiveCase(CommandCase):
    home: Path
    classes: Files

    @classmethod
    def setUpClass(cls) -> None:
        environment = os.environ | {"TAMP_ARCHIVE_DIR": ""}
        cls.home = Path(subprocess.check_output([TAMP, "home", JDK], text=True, env=environment).strip())
        cls.classes = compile_tree("first")

    def setUp(self) -> None:
        super().setUp()
        self.cache = self.scratch / "archives"
        self.environment["TAMP_ARCHIVE_DIR"] = str(self.cache)
        self.class_path = str(self.write_jar("app.jar", self.classes))

    def word(self, number: int) -> Files:
        return {WORD: self.classes[WORD].replace(b"word000", b"word%03d" % number)}

    def write_jar(self, name: str, files: Files, manifest: str = "") -> Path:
        """The jar's size depends only on those of its files, and its times never change."""
        path = self.scratch / name
        with zipfile.ZipFile(path, "w") as jar:
            for entry, data in {"META-INF/MANIFEST.MF": f"Manifest-Version: 1.0\n{manifest}".encode(), **files}.items():
                jar.writestr(zipfile.ZipInfo(entry), data)
        os.utime(path, (LONG_AGO, LONG_AGO))
        return path

    def write_folder(self, name: str, files: Files) -> Path:
        for entry, data in files.items():
            path = self.scratch / name / entry
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            os.utime(path, (LONG_AGO, LONG_AGO))
        return self.scratch / name

    def use_own_home(self) -> Path:
        """Switches to a copy of the home, which the test may damage."""
        self.home = Path(shutil.copytree(self.home, self.scratch / "home", symlinks=True))
        return self.home

    def command(self, questions: str, *flags: str) -> list[str]:
        return [str(self.home / "bin/java"), "-Xbatch", *flags, "-cp", self.class_path, "App", *questions.split()]

    def run_quietly(self, command: list[str], folder: Path | None = None, **variables: str) -> str:
        environment = self.environment | variables
        result = subprocess.run(
            command, capture_output=True, text=True, env=environment, cwd=folder or self.scratch, timeout=120
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return " ".join(result.stdout.splitlines())

    def ask(self, questions: str, *flags: str, **variables: str) -> str:
        return self.run_quietly(self.command(questions, *flags), None, **variables)

    def is_archived(self, *flags: str, name: str = "App") -> bool:
        """Whether a run takes the class from an archive."""
        log = self.ask("once", "-Xlog:class+load", *flags)
        self.assertIn("word0", log)
        return f" {name} source: shared objects file" in log

    def prime(self, questions: str, expected: str, *flags: str, **variables: str) -> None:
        """Checks the answers of the run that writes the top layer, and of one that reads it."""
        for _ in range(2):
            self.assertEqual(self.ask(questions, *flags, **variables), expected)
        self.assertTrue(self.is_archived())

    def top_layer(self) -> Path:
        (path,) = self.cache.glob("*.tsa")
        return path
