"""The `tamp` command and the homes that it makes."""

import os
import shutil
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from command_case import HERE, JDK, CommandCase


class HomeTest(CommandCase):
    def fake_jdk(self, version: str) -> Path:
        jdk = self.scratch / f"jdk {version}"
        for name in ["bin/java", "lib/modules", "lib/server/libjvm.so", "lib/zero/libjvm.so"]:
            (jdk / name).parent.mkdir(parents=True, exist_ok=True)
            (jdk / name).write_text("first")
        (jdk / "release").write_text(f'JAVA_VERSION="{version}"\n')
        return jdk

    def test_help_and_version(self) -> None:
        self.assertIn("tamp home [JDK]", self.output("--help"))
        self.assertRegex(self.output("--version"), r"^tamp \d+\.\d+\.\d+$")

    def test_wrong_use(self) -> None:
        self.assert_refused(self.tamp(), "Java virtual machine", 2)
        self.assert_refused(self.tamp("-Xmx1g"), "tamp java -Xmx1g", 2)
        self.assert_refused(self.tamp("home", "a", "b"), "usage", 2)
        self.assert_refused(self.tamp("no-such-command"), "command not found", 127)

    def test_missing_and_unsupported_jdks(self) -> None:
        self.assert_refused(self.tamp("home", PATH="/nowhere"), "no JDK on PATH")
        self.assert_refused(self.tamp("home", self.scratch), "is not a JDK")
        for version in ["1.8.0_392", "11.0.2", "26", "170"]:
            self.assert_refused(self.tamp("home", self.fake_jdk(version)), f"is Java {version}, which Tamp cannot run")

    def test_java_home_is_the_fallback(self) -> None:
        self.assertEqual(self.output("home", PATH="/nowhere", JAVA_HOME=str(JDK)), self.output("home"))

    def test_commands_get_the_home_and_give_their_status(self) -> None:
        home = self.output("home")
        self.assertEqual(self.output("sh", "-c", 'echo "$JAVA_HOME"; command -v javac'), f"{home}\n{home}/bin/javac")
        self.assertEqual(self.tamp("sh", "-c", "exit 9").returncode, 9)

    def test_a_home_stands_for_its_jdk(self) -> None:
        home = self.output("home")
        self.assertEqual(self.output("home", home), home)
        self.assertEqual(self.output("home", PATH=f"{home}/bin"), home)

    def test_a_launcher_named_by_its_path_runs_tamp(self) -> None:
        self.assertIn("\nTamp ", self.output(JDK / "bin/java", "--version"))

    def test_a_home_follows_its_jdk(self) -> None:
        jdk = self.fake_jdk("17.0.1")
        home = Path(self.output("home", jdk))
        self.assertFalse((home / "lib/zero").exists())
        made = home.stat().st_ino
        self.output("home", jdk)
        self.assertEqual(home.stat().st_ino, made)

        (jdk / "bin/java").write_text("the second")
        self.assertEqual(self.output("home", jdk), str(home))
        self.assertEqual((home / "bin/java").read_text(), "the second")
        self.assertEqual((jdk / "lib/server/libjvm.so").read_text(), "first")

        shutil.rmtree(home / "lib")
        self.output("home", jdk)
        self.assertTrue((home / "lib/server/libjvm.so").read_bytes().startswith(b"\x7fELF"))

    def test_a_linked_runtime_runs_and_its_home_mends_itself(self) -> None:
        del self.environment["TAMP_ARCHIVE_DIR"]
        image = self.scratch / "image"
        subprocess.check_call([JDK / "bin/jlink", "--add-modules=java.base", "--compress=2", f"--output={image}"])
        subprocess.check_call([JDK / "bin/javac", "-d", self.scratch, HERE.parents[1] / "bench/Hello.java"])
        self.assertEqual(self.output(image / "bin/java", "-Xshare:on", "Hello"), "Hello, world")

        def start(home: Path) -> str:
            command: list[str | Path] = [home / "bin/java", "-Xshare:on", "Hello"]
            return subprocess.check_output(command, cwd=self.scratch, env=self.environment, text=True, timeout=120)

        home = Path(self.output("home", image))
        for interrupted in home.glob("lib/server/classes.*"):
            interrupted.unlink()
        self.assertEqual(start(home), "Hello, world\n")
        copy = shutil.copytree(home, self.scratch / "copy", symlinks=True)
        (image / "lib/added").touch()
        os.utime(image / "lib/modules", (1, 1))
        self.assertEqual({start(home), start(copy)}, {"Hello, world\n"})
        self.assertEqual([(folder / "lib/added").exists() for folder in [home, copy]], [True, False])
        made = home.stat().st_ino
        self.assertEqual((start(home), self.output("home", image)), ("Hello, world\n", str(home)))
        self.assertEqual(home.stat().st_ino, made)

    def test_jshell_needs_no_debugger(self) -> None:
        (self.scratch / "script").write_text('System.out.println(System.getProperty("java.vm.name"))\n/exit\n')
        for given in ["", "--execution local"]:
            self.assertRegex(
                self.output("jshell", "-J-Djava.util.prefs.userRoot=.", *given.split(), "script"), "^Tamp "
            )

    def test_racing_commands_all_see_a_whole_home(self) -> None:
        check = 'cd "$JAVA_HOME" && test -x bin/javac -a -e lib/modules && pwd'
        with ThreadPoolExecutor(12) as pool:
            self.assertEqual(len(set(pool.map(lambda _: self.output("sh", "-c", check), range(12)))), 1)

    def test_a_cache_that_others_can_write_is_not_used(self) -> None:
        (self.scratch / "tamp").mkdir()
        (self.scratch / "tamp").chmod(0o777)
        self.assertRegex(self.output("home", TMPDIR=str(self.scratch)), r"/tamp-\d+/jdk-\w+$")


unittest.main()
