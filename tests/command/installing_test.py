"""Each way of installing gives a Tamp that an ordinary user can run from outside the checkout."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from command_case import HERE, NOBODY, TAMP, CommandCase


class InstallingTest(CommandCase):
    def package(self, action: str, target: Path) -> str:
        command = [HERE.parents[1] / "scripts/package", action, TAMP.parents[1], target]
        return subprocess.check_output(list(map(str, command)), text=True).strip()

    def check_prefix(self, prefix: Path) -> None:
        user = NOBODY if os.geteuid() == 0 else None
        cache = self.scratch / "cache"
        cache.mkdir()
        self.scratch.chmod(0o755)
        os.chown(cache, user or -1, -1)
        environment = self.environment | {"XDG_CACHE_HOME": str(cache), "TAMP_ARCHIVE_DIR": "off"}
        command = [str(prefix / "bin/tamp"), "java", "--version"]
        self.assertIn("\nTamp ", subprocess.check_output(command, env=environment, cwd=cache, user=user, text=True))
        (library,) = cache.glob("tamp/*/lib/server/libjvm.so")
        self.assertEqual(library.resolve(), (prefix / "lib/tamp/libjvm.so").resolve())
        self.assertTrue((prefix / "lib/tamp/training.jar").exists() and (prefix / "share/man/man1/tamp.1").exists())

    def test_install(self) -> None:
        prefix = self.scratch / "usr/local"
        self.package("install", prefix)
        self.check_prefix(prefix)
        script = '. "$0"; COMP_WORDS=(tamp archive v) COMP_CWORD=2; _tamp; echo "${COMPREPLY[@]}"'
        completion = prefix / "share/bash-completion/completions/tamp"
        self.assertEqual(subprocess.check_output(["bash", "-c", script, completion], text=True), "verify\n")

    def test_tarball(self) -> None:
        shutil.unpack_archive(self.package("tarball", self.scratch), self.scratch / "unpacked")
        self.check_prefix(next((self.scratch / "unpacked").iterdir()))

    @unittest.skipUnless(shutil.which("dpkg-deb"), "needs dpkg")
    def test_deb(self) -> None:
        subprocess.check_call(["dpkg-deb", "--extract", self.package("deb", self.scratch), self.scratch / "root"])
        self.check_prefix(self.scratch / "root/usr")


if __name__ == "__main__":
    unittest.main()
