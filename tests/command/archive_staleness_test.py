"""An archive never changes what a program does, whatever has changed since it was written."""

import shutil
import struct
import subprocess
import unittest
import zipfile

from archive_case import WORD, ArchiveCase, compile_tree
from command_case import JDK


class StalenessTest(ArchiveCase):
    def test_a_class_changed_in_a_jar_of_the_same_size_and_time(self) -> None:
        self.prime("word", "word000")
        self.write_jar("app.jar", self.classes | self.word(1))
        self.assertEqual(self.ask("word"), "word001")

    def test_a_class_changed_in_a_folder(self) -> None:
        self.class_path = str(self.write_folder("classes", self.classes))
        self.prime("word", "word000")
        self.write_folder("classes", self.word(1))
        self.assertEqual(self.ask("word"), "word001")

    def test_a_class_changed_in_a_war(self) -> None:
        url, entry = "jar:file:app.war!/WEB-INF/classes/", f"WEB-INF/classes/{WORD}"
        self.write_jar("app.war", {entry: self.word(1)[WORD]})
        self.prime(f"{url} word {url}", "word001 word000 word001")
        self.write_jar("app.war", {entry: self.word(2)[WORD]})
        self.assertEqual(self.ask(f"{url} word {url}"), "word002 word000 word002")

    def test_a_new_class_shadows_an_archived_one(self) -> None:
        self.class_path = f"{self.scratch}/patches:{self.class_path}"
        self.prime("word", "word000")
        self.write_folder("patches", self.word(1))
        self.assertEqual(self.ask("word"), "word001")

    def test_a_changed_superclass(self) -> None:
        self.prime("sum", "115")
        self.write_jar("app.jar", self.classes | compile_tree("second"))
        self.assertEqual(self.ask("sum"), "1032")

    def test_a_changed_jdk(self) -> None:
        image = self.use_own_home() / "lib/modules"
        self.prime("word", "word000")
        image.unlink()
        image.write_bytes((JDK / "lib/modules").read_bytes().replace(b"For input string: ", b"For INPUT string: "))
        result = subprocess.run(self.command("once"), capture_output=True, env=self.environment | {"SECRET": "x"})
        self.assertIn(b"For INPUT string: ", result.stderr)
        self.assertFalse(self.is_archived(name="java.lang.Object"))

    def test_another_build_of_tamp(self) -> None:
        library = self.use_own_home() / "lib/server/libjvm.so"
        self.prime("word", "word000")
        code = bytearray(library.read_bytes())
        build_id_note = struct.pack("<I", 3) + b"GNU\0"
        code[code.index(build_id_note) + len(build_id_note)] ^= 1
        library.unlink()
        library.write_bytes(code)
        self.assertFalse(self.is_archived(name="java.lang.Object"))

    def test_other_surroundings(self) -> None:
        self.prime("setting asserts secret", "2 false 1")
        self.assertEqual(self.ask("setting asserts secret", "-Dsetting=4", "-ea", SECRET="70"), "8 true 72")
        for flags in ["-Xint", "-Xmx16m -XX:+UseSerialGC", "-XX:-AlternateFields", "-XX:CollectEvery=20"]:
            self.assertEqual(self.ask("sum word", *flags.split()), "115 word000", flags)
        self.assertEqual(self.run_quietly(self.command("folder"), self.cache), "archives")

    def test_a_jar_that_becomes_sealed(self) -> None:
        self.class_path = f"{self.write_folder('patches', self.word(1))}:{self.class_path}"
        self.prime("word sum", "word001 115")
        self.write_jar("app.jar", self.classes, "Sealed: true\n")
        self.assertEqual(self.ask("word sum"), "word001 refused")

    def test_a_jar_that_becomes_multi_release(self) -> None:
        files = self.classes | {f"META-INF/versions/11/{WORD}": self.word(11)[WORD]}
        self.write_jar("app.jar", files)
        self.prime("word", "word000")
        self.write_jar("app.jar", files, "Multi-Release: true\n")
        self.prime("word", "word011")
        self.assertEqual(self.ask("word", "-Djdk.util.jar.version=9"), "word000")

    def test_a_signed_jar(self) -> None:
        store = ["-keystore", str(self.scratch / "keys"), "-storepass", "for-this-test"]
        self.prime("signers", "0")
        for command in [
            [f"{JDK}/bin/keytool", "-genkeypair", *store, "-alias", "test", "-keyalg", "EC", "-dname", "CN=Test"],
            [f"{JDK}/bin/jarsigner", *store, self.class_path, "test"],
        ]:
            subprocess.run(command, check=True, capture_output=True)
        self.assertEqual(self.ask("signers word"), "1 word000")
        with zipfile.ZipFile(self.class_path) as jar:
            files = {name: jar.read(name) for name in jar.namelist()}
        self.write_jar("app.jar", files | self.word(1))
        self.assertEqual(self.ask("word"), "refused")

    def test_reflection_keeps_its_order(self) -> None:
        self.prime("members", self.ask("members", "-Xshare:off"))

    def test_no_value_computed_at_run_time_is_archived(self) -> None:
        secret = 0x5EC2E75EC2E71234
        self.prime("secret", str(secret + len(str(secret))), SECRET=str(secret))
        archive = self.top_layer().read_bytes()
        for form in [str(secret).encode(), str(secret).encode("utf-16-le"), struct.pack("<q", secret)]:
            self.assertFalse(form in archive)

    def test_rebuilds_do_not_grow_the_cache(self) -> None:
        self.prime("once", "word000")
        size = self.top_layer().stat().st_size
        for number in range(1, 101):
            self.write_jar("app.jar", self.classes | self.word(number))
            self.assertEqual(self.ask("once"), f"word{number:03}")
        self.assertEqual(list(self.cache.iterdir()), [self.top_layer()])
        self.assertLess(self.top_layer().stat().st_size, 2 * size)

    def test_a_program_at_a_new_path_borrows_a_layer_until_it_differs(self) -> None:
        self.prime("once", "word000")
        self.class_path = str(self.write_jar("app-2.jar", self.classes))
        self.assertTrue(self.is_archived())
        self.assertEqual(len(list(self.cache.iterdir())), 1)
        self.class_path = str(self.write_jar("app-3.jar", self.classes | self.word(3)))
        self.assertEqual(self.ask("once"), "word003")
        self.assertEqual(len(list(self.cache.iterdir())), 2)

    def test_a_copy_with_new_timestamps_keeps_its_archive(self) -> None:
        self.ask("word", "-XX:ArchiveClassesAtExit=app.tsa")
        self.class_path = str(shutil.copy(self.class_path, self.scratch / "copy.jar"))
        self.assertTrue(self.is_archived("-XX:SharedArchiveFile=app.tsa"))


unittest.main()
