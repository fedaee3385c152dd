"""`tamp gclog`, on a log with known figures and on those that the VMs write."""

import re
import subprocess
import unittest
from xml.etree import ElementTree

from command_case import HERE, JDK, CommandCase

START = "[1.000s][info][gc] Using Parallel\n"
PAUSES = [
    f"[{1 + n / 10:.3f}s][info][gc] GC({n}) Pause Young (Cause) 30M->{n % 7}M(64M) {n}.000ms\n" for n in range(1, 101)
]


class GcLogTest(CommandCase):
    def summary(self, *texts: str) -> str:
        for number, text in enumerate(texts):
            (self.scratch / f"{number}.log").write_bytes(text.encode())
        return self.output("gclog", *(f"{number}.log" for number in range(len(texts))))

    def circles(self, plot: str) -> int:
        return len(ElementTree.parse(self.scratch / plot).findall("{*}circle"))

    def test_figures(self) -> None:
        summary = self.summary(START + "".join(PAUSES))
        self.assertIn("Throughput: 49.5% (5.050 s of 10.000 s in pauses)", summary)
        self.assertIn("2703 MB freed; at most 6 MB", summary)
        self.assertRegex(summary, r"Pause Young +100 +5050.0 +50.00 +90.00 +99.00 +100.00 +100.00\n")
        self.assertEqual(self.circles("0.log.svg"), 100)

    def test_other_forms_of_the_same_log(self) -> None:
        log = START + "".join(PAUSES)
        expected = self.summary(log)
        self.assertEqual(self.summary("\ufeff" + log.replace("\n", "\r\n")), expected)
        self.assertEqual(self.summary(log.replace(".", ",")), expected)
        self.assertEqual(self.summary(re.sub(r"(?m)^\[", "Jan 04 host java[77]: [", log)), expected)
        self.assertEqual(self.summary(re.sub(r"\[([\d.]+)s\]", r"[2027-01-04T10:00:\1+0100]", log)), expected)
        self.assertEqual(self.summary("".join(PAUSES[60:]), START + "".join(PAUSES[:60])), expected)

    def test_the_generations_of_zgc_are_not_counted_twice(self) -> None:
        lines = ["Y: Pause Mark End 2.000ms", "Y: Young Generation 90M(30%)->40M(13%) 0.100s"]
        lines += ["O: Pause Mark End 4.000ms", "Major Collection (Warmup) 90M(30%)->30M(10%) 0.300s"]
        (self.scratch / "z.log").write_text(
            "".join(f"[{i}.000s][info][gc] GC(0) {line}\n" for i, line in enumerate(lines))
        )
        self.assertRegex(self.output("gclog", "z.log"), r"(?s) 60 MB freed.*All pauses +2 +6\.0 ")

    def test_a_log_without_times(self) -> None:
        self.assertIn("no throughput or plot", self.summary("GC(0) Pause Full (System.gc()) 2M->1M(8M) 3.000ms\n"))

    def test_wrong_use(self) -> None:
        self.assert_refused(self.tamp("gclog"), "usage", 2)
        self.assert_refused(self.tamp("gclog", "absent.log"), "No such file")
        self.assert_refused(self.tamp("gclog", HERE / "Report.java"), "records no pause")

    def test_real_logs(self) -> None:
        subprocess.check_call([JDK / "bin/javac", "-d", self.scratch, HERE / "Report.java"])
        runs = [(str(JDK), f"-XX:+Use{name}GC") for name in ["Serial", "Parallel", "G1", "Z"]]
        for home, flag in [*runs, (self.output("home"), "-XX:+UseParallelGC")]:
            with self.subTest(f"{home} {flag}"):
                command = [f"{home}/bin/java", flag, "-Xmx64m", "-Xlog:gc*", "Report", "collect"]
                log = subprocess.check_output(command, cwd=self.scratch, text=True, env=self.environment)
                summary = self.summary(log)
                self.assertRegex(summary, r"(?s)^Collector:.*\nHeap:.*\nPause (Full|Mark End) +10 .*\nPhases, ms")
                self.assertEqual(self.circles("0.log.svg"), len(re.findall(r"\) Pause .*ms\n", log)))


unittest.main()
