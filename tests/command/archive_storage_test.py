"""When archives are written, the command that manages them, and what happens when files or folders let Tamp down."""

import os
import random
import signal
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from archive_case import ArchiveCase


class StorageTest(ArchiveCase):
    def start(self, questions: str) -> "subprocess.Popen[bytes]":
        """Returns once the program has answered its first question."""
        pipe = subprocess.PIPE
        process = subprocess.Popen(self.command(questions), stdin=pipe, stdout=pipe, env=self.environment)
        assert process.stdout
        self.assertEqual(process.stdout.readline(), b"word000\n")
        return process

    def test_each_kind_of_exit_writes_the_layer(self) -> None:
        for questions, sent, status in [("once exit", 0, 4), ("once wait", signal.SIGTERM, 143)]:
            with self.start(questions) as process:
                process.send_signal(sent)
                self.assertEqual(process.wait(60), status)
            self.assertTrue(self.is_archived())
            self.top_layer().unlink()

    def test_named_layers(self) -> None:
        for write, use in [
            ("-Xshare:dynamicDump -XX:SharedDynamicArchiveFile=a", "-XX:SharedDynamicArchiveFile=a"),
            ("-XX:AOTCacheOutput=b", "-XX:AOTCache=b"),
            ("-XX:+AutoCreateSharedArchive -XX:SharedArchiveFile=c", "-XX:SharedArchiveFile=c"),
        ]:
            self.ask("once", *write.split())
            self.assertTrue(self.is_archived(use, "-Xshare:on"), use)
        self.assertFalse(self.cache.exists())

    def test_recording_and_creating_in_two_steps(self) -> None:
        self.assertEqual(self.ask("once", "-XX:AOTMode=record", "-XX:AOTConfiguration=record"), "word000")
        for output in ["-XX:AOTCache=a", "-XX:AOTCacheOutput=b"]:
            self.assertEqual(self.ask("once", "-XX:AOTMode=create", "-XX:AOTConfiguration=record", output), "")
            self.assertEqual((self.scratch / output[-1]).read_bytes(), (self.scratch / "record").read_bytes())
        (self.scratch / "record").unlink()
        self.assertTrue(self.is_archived("-XX:AOTCache=a", "-XX:AOTMode=on"))

    def test_switching_off(self) -> None:
        self.assertFalse(self.is_archived("-Xshare:off", name="java.lang.Object"))
        self.ask("once", TAMP_ARCHIVE_DIR="off")
        self.assertEqual([path.name for path in self.scratch.iterdir()], ["app.jar"])

    def test_a_writer_killed_at_random(self) -> None:
        delays = random.Random(1)
        for _ in range(12):
            with self.start("once") as process:
                time.sleep(delays.random() ** 2 * 0.03)
                process.kill()
            self.assertEqual(self.ask("once"), "word000")
            self.top_layer().unlink()

    def test_racing_writers(self) -> None:
        with ThreadPoolExecutor(32) as pool:
            self.assertEqual(set(pool.map(self.ask, ["once"] * 32)), {"word000"})
        self.assertTrue(self.is_archived())
        self.assertEqual(list(self.cache.iterdir()), [self.top_layer()])

    def test_a_damaged_top_layer_is_replaced(self) -> None:
        self.prime("word", "word000")
        sound, choices = self.top_layer().read_bytes(), random.Random(2)
        copies = [b"", sound[:20], sound[: len(sound) // 2], sound[:-1]]
        for limit in [64, 200, 200, *[len(sound)] * 8]:
            flipped = bytearray(sound)
            flipped[choices.randrange(limit)] ^= 1 << choices.randrange(8)
            copies.append(bytes(flipped))
        for copy in copies:
            self.top_layer().write_bytes(copy)
            self.assertFalse(self.is_archived())
        self.assertTrue(self.is_archived())

    def test_a_truncated_base_turns_both_layers_off(self) -> None:
        base = self.use_own_home() / "lib/server/classes.tsa"
        self.prime("once", "word000")
        os.truncate(base, base.stat().st_size // 2)
        self.assertFalse(self.is_archived() or self.is_archived(name="java.lang.Object"))
        self.assertIn("wrong length", self.ask("once", "-Xlog:cds"))

    def test_what_others_could_have_written_is_ignored(self) -> None:
        self.prime("once", "word000")
        self.assertEqual(self.cache.stat().st_mode & 0o077, 0)
        self.top_layer().chmod(0o666)
        self.assertFalse(self.is_archived())
        self.assertTrue(self.is_archived())
        self.cache.chmod(0o777)
        self.assertFalse(self.is_archived())

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_what_another_user_owns_is_ignored(self) -> None:
        self.prime("once", "word000")
        os.chown(self.top_layer(), 12345, -1)
        self.assertFalse(self.is_archived())
        os.chown(self.cache, 12345, -1)
        self.assertFalse(self.is_archived())

    def test_nowhere_to_write(self) -> None:
        size_limit = ["sh", "-c", 'ulimit -f 1 && exec "$@"', "sh"]
        self.assertEqual(self.run_quietly([*size_limit, *self.command("once")]), "word000")
        self.assertEqual(list(self.cache.glob("*")), [])
        del self.environment["TAMP_ARCHIVE_DIR"], self.environment["XDG_CACHE_HOME"]
        self.assertEqual(self.ask("once"), "word000")
        for home in ["/no such folder/user", "/proc"]:  # not even root can write in /proc
            self.assertEqual(self.ask("once", HOME=home), "word000")

    @unittest.skipIf(subprocess.call(["unshare", "-m", "true"], stderr=subprocess.DEVNULL), "needs the right to mount")
    def test_a_full_disk(self) -> None:
        self.cache.mkdir()
        script = 'mount -t tmpfs -o size=8k,mode=700 none "$TAMP_ARCHIVE_DIR" && "$@" && ls -A "$TAMP_ARCHIVE_DIR"'
        self.assertEqual(
            self.run_quietly(["unshare", "-m", "sh", "-c", script, "sh", *self.command("once")]), "word000"
        )

    def test_the_archive_command(self) -> None:
        self.assertEqual(self.output("archive", "list"), "There are no archives.")
        self.prime("once", "word000")
        top = self.top_layer()
        self.assertRegex(self.output("archive", "list"), rf"\ntop .* {top.parent}/{top.name}  App$")
        self.assertIn(f"for java.class.path={self.class_path}\n", self.output("archive", "show", top))
        self.assertEqual(self.output("archive", "verify"), f"{top}: sound")
        os.truncate(top, 1000)
        damaged = self.tamp("archive", "verify")
        self.assertEqual((damaged.returncode, damaged.stdout), (1, f"{top}: unusable, since it has the wrong length\n"))
        self.assertEqual(self.output("archive", "clean"), "Removed 1 top layer.")
        self.assert_refused(self.tamp("archive", "erase"), "usage", 2)

    def test_a_home_gets_its_base_layer_once(self) -> None:
        first, second = self.tamp("home"), self.tamp("home")
        self.assertRegex(first.stderr, "^tamp: archiving .* done in")
        self.assertEqual((second.stdout, second.stderr), (first.stdout, ""))
        self.assertRegex(self.output("archive", "list"), r"\nbase .*/classes.tsa  the JDK")


unittest.main()
