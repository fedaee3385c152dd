"""Running out of what the system gives ends in a Java error or one message, and large set-ups work."""

import subprocess
import unittest
import zipfile
from pathlib import Path

from command_case import HERE, JDK, CommandCase


class ExhaustionTest(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        subprocess.check_call([JDK / "bin/javac", "-d", self.scratch, HERE / "Exhaust.java"])

    def limited(self, limit: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        return self.tamp("sh", "-c", f'ulimit {limit} && exec java "$@"', "sh", *arguments)

    def assert_carries_on(self, result: subprocess.CompletedProcess[str], *lines: str) -> None:
        self.assertEqual((result.returncode, result.stdout.splitlines()), (0, [*lines, "carried on"]), result.stderr)

    def test_threads_files_and_code_cache_run_out(self) -> None:
        threads = self.limited("-v 6000000", "-Xmx32m", "Exhaust", "threads", "100000")
        self.assert_carries_on(threads, "java.lang.OutOfMemoryError")
        self.assert_carries_on(self.limited("-n 64", "Exhaust", "files", "100"), "java.io.FileNotFoundException")
        self.assert_carries_on(self.tamp("java", "-Xcomp", "-XX:ReservedCodeCacheSize=64k", "Exhaust", "files", "1"))

    def test_class_indexes_and_metadata_run_out_only_while_classes_live(self) -> None:
        for limit in "-XX:ClassIndexLimit=20000", "-XX:MaxMetaspaceSize=12m":
            kept = self.tamp("java", limit, "Exhaust", "classes", "20000")
            self.assert_carries_on(kept, "java.lang.OutOfMemoryError")
            self.assert_carries_on(self.tamp("java", limit, "Exhaust", "passing-classes", "20000"))

    def test_a_modest_address_space_is_enough(self) -> None:
        self.assert_carries_on(self.limited(f"-v {2 << 20}", "Exhaust", "threads", "10"))

    def test_any_limit_of_address_space_works_or_is_refused(self) -> None:
        for megabytes in 32, 64, 128, 256, 384, 512, 768, 1024, 1536, 2048, 2560, 3072, 4096:
            with self.subTest(megabytes=megabytes):
                result = self.limited(f"-v {megabytes << 10}", "-Xmx32m", "Exhaust", "files", "1")
                if result.returncode == 0:
                    self.assertIn("carried on", result.stdout)
                else:
                    self.assertEqual(result.returncode, 1, result.stderr)
                    self.assertRegex(result.stderr, "(?i)memory|address space")

    def test_tangled_interfaces_are_each_visited_once(self) -> None:
        path, sources = ".:/usr/share/java/asm.jar", f"{HERE}/../java/limits:{HERE}/../java/support"
        javac: list[str | Path] = [JDK / "bin/javac", "-d", ".", "-cp", path, "-sourcepath", sources]
        subprocess.run([*javac, HERE / "Lattice.java"], check=True, cwd=self.scratch)
        self.assertRegex(self.output("java", "-cp", path, "Lattice"), "^A0\nfield: throws java.lang.NoSuchFieldError")

    def test_large_set_ups_work(self) -> None:
        self.assert_carries_on(self.tamp("java", "Exhaust", "threads", "10000"))
        self.assertRegex(self.output("java", "-Xmx16g", "Exhaust", "heap"), "^1[456]\n")
        jars = self.scratch / "jars"
        jars.mkdir()
        for number in range(5000):
            with zipfile.ZipFile(jars / f"{number}.jar", "w") as jar:
                jar.writestr("empty", "")
        self.assert_carries_on(self.limited("-n 6000", "-cp", "jars/*:.", "Exhaust", "files", "1"))


if __name__ == "__main__":
    unittest.main()
