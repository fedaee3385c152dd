"""`tamp compare`."""

import re
import unittest

from command_case import JDK, TAMP, ReportCase


class CompareTest(ReportCase):
    def setUp(self) -> None:
        super().setUp()
        self.environment |= {"TMPDIR": str(self.scratch), "CLASSPATH": self.classes}

    def test_figures_cover_every_jvm_of_the_command(self) -> None:
        table = self.output("compare", "--runs", "2", "--", "sh", "-c", "java Report collect; java Report collect")
        rows = {title: (float(a), float(b)) for title, a, b in re.findall(r"(?m)^(.*?) +([\d.]+) +([\d.]+)\b", table)}
        self.assertEqual(rows["Pauses"], (20, 20))
        self.assertEqual(rows["Exit status"], (0, 0))
        for vm in range(2):
            self.assertTrue(0 < rows["Longest pause, ms"][vm] < rows["Time in pauses, ms"][vm])
            self.assertTrue(rows["Time in pauses, ms"][vm] < 1000 * rows["Time, s"][vm])
            self.assertTrue(5 < rows["Peak memory, MB"][vm] < 500)
        self.assertTrue(table.endswith("The output is the same."))
        self.assertEqual(list(self.scratch.glob("tamp-compare-*")), [])

    def test_a_difference_is_shown(self) -> None:
        result = self.tamp("compare", JDK / "bin/java", "Report", "user.name", "java.vm.name")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"differs at line 2:\n  HotSpot: OpenJDK .*\n  Tamp:    Tamp ")
        self.assertIn("Tamp 64-Bit", next(self.scratch.glob("tamp-compare-*/Tamp-1.out")).read_text())
        result = self.tamp("compare", "sh", "-c", "java --version | grep -q Tamp")
        self.assertIn("The exit status differs: run 1 on Tamp ended with 0.", result.stdout)
        self.assertIn("failed on both", self.tamp("compare", "java", "Absent").stdout)

    def test_each_run_reads_the_same_input(self) -> None:
        (self.scratch / "input").write_text("header\njava.class.path\n")
        script = '{ read header; "$0" compare sh -c \'read word && java Report "$word"\'; } <input'
        self.assertIn("The output is the same.", self.output("sh", "-c", script, TAMP))

    def test_wrong_use(self) -> None:
        self.assert_refused(self.tamp("compare", "--"), "usage", 2)
        self.assert_refused(self.tamp("compare", "--runs", "0", "java"), "from 1 to 100", 2)
        self.assert_refused(self.tamp("compare", "true"), "started no JVM")
        self.assert_refused(self.tamp("compare", "sh", "-c", f"{JDK}/bin/java -version"), "a JVM other than Tamp")


unittest.main()
