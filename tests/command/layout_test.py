"""`tamp layout`, on the JDK's classes, on a jar and a folder, and on bad input."""

import re
import subprocess
import unittest

from command_case import JDK, CommandCase

CHAIN = "class C0 {}\n" + "".join(
    f"class C{n} extends C{n - 1} {{ {'int i;' if n < 6 else ''} Object o; }}\n" for n in range(1, 7)
)


class LayoutTest(CommandCase):
    def compile_chain(self) -> None:
        (self.scratch / "Chain.java").write_text(CHAIN)
        subprocess.run([JDK / "bin/javac", "-d", "classes", "Chain.java"], cwd=self.scratch, check=True)
        subprocess.run([JDK / "bin/jar", "cf", "chain.jar", "-C", "classes", "."], cwd=self.scratch, check=True)

    def test_a_class_of_the_library(self) -> None:
        text = self.output("layout", "java.util.concurrent.ConcurrentHashMap$TreeNode")
        self.assertRegex(text, r"\n +4 +4 +final +int +hash +java.util.concurrent.ConcurrentHashMap\$Node\n")
        self.assertTrue(text.endswith("gaps: 37-40\n  size: 40 bytes, with a header of 4\n  runs: 8-36"), text)

    def test_a_class_path(self) -> None:
        self.compile_chain()
        for path in ("classes", "chain.jar"):
            self.assertIn("runs: 8-16, 24-32, 40-48", self.output("layout", "-cp", path, "C6"))
            self.assertRegex(self.output("layout", "--histogram", "-cp", path), r"\nmore than one run +4 +5\n")
        (self.scratch / "classes/C2.class").unlink()
        self.assert_refused(self.tamp("layout", "-cp", "classes", "C6"), "its superclass C2 was not found")

    def test_nearly_all_of_the_library_fits_the_table(self) -> None:
        text = self.output("layout", "--histogram")
        split, fitting = (re.findall(rf"{row} +([\d.]+)%? +([\d.]+)", text)[0] for row in ("one run", "table word"))
        self.assertLess(int(split[0]), int(split[1]) / 2)
        self.assertGreater(float(fitting[0]), 99)

    def test_bad_input(self) -> None:
        (self.scratch / "bad.jar").write_text("not a zip archive, though long enough to be one")
        self.assert_refused(self.tamp("layout", "-cp", "bad.jar", "A"), "bad.jar is not a jar")
        self.assert_refused(self.tamp("layout", "-cp", "absent.jar", "A"), "cannot read absent.jar")
        self.assert_refused(self.tamp("layout", "String"), "class String was not found")
        self.assert_refused(self.tamp("layout"), "usage: tamp layout", 2)


unittest.main()
