"""The base of the tests that use `tamp` as a user does. tests/run passes the command and the JDK in TAMP and JDK."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TAMP, JDK = Path(os.environ["TAMP"]), Path(os.environ["JDK"])
HERE = Path(__file__).resolve().parent
NOBODY = 65534
JNI_INCLUDES = [f"-I{JDK}/include", f"-I{JDK}/include/linux"]


class CommandCase(unittest.TestCase):
    """Each test has a scratch folder, which is also its working folder and holds its cache."""

    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tamp test ")))
        self.environment = {"PATH": f"{JDK}/bin:/usr/bin:/bin", "XDG_CACHE_HOME": str(self.scratch), "LANG": "C.UTF-8"}
        self.environment["TAMP_ARCHIVE_DIR"] = "off"

    def tamp(self, *arguments: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
        environment = self.environment | variables
        return subprocess.run(
            [TAMP, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            env=environment,
            cwd=self.scratch,
            timeout=120,
        )

    def output(self, *arguments: str | Path, **variables: str) -> str:
        result = self.tamp(*arguments, **variables)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.strip()

    def assert_refused(self, result: subprocess.CompletedProcess[str], message: str, status: int = 1) -> None:
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertIn(message, result.stderr.splitlines()[0])


class ReportCase(CommandCase):
    """For tests that run Report.java, which is compiled once into the folder `classes`."""

    classes: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.classes = cls.enterClassContext(tempfile.TemporaryDirectory())
        subprocess.check_call([JDK / "bin/javac", "-d", cls.classes, HERE / "Report.java"])
