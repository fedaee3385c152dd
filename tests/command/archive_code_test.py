"""Archived code is installed where its evidence holds, and nowhere else."""

import re
import unittest

from archive_case import ArchiveCase, compile_tree

METHODS = {"flag", "identity", "length", "constant", "handle", "hierarchy", "late"}


class ArchivedCodeTest(ArchiveCase):
    def setUp(self) -> None:
        super().setUp()
        self.class_path = str(self.write_jar("code.jar", compile_tree("code")))
        self.usual = self.ask("")

    def installed(self, *flags: str, **variables: str) -> set[str]:
        log = self.scratch / "log"
        answer = self.ask("", f"-Xlog:cds+code:file={log}", *flags, **variables)
        self.assertEqual(answer, self.ask("", "-Xshare:off", "-Xint", **variables))
        return set(re.findall(r"installed int App\.(\w+)\(", log.read_text()))

    def test_the_same_run_gets_all_its_code(self) -> None:
        self.assertEqual(self.installed(), METHODS)

    def test_other_constants_and_classes_reject_it(self) -> None:
        self.assertLessEqual(self.installed(CHOICE="other"), {"late"})

    def test_it_does_not_depend_on_the_size_of_the_heap(self) -> None:
        self.assertEqual(self.installed("-Xmx20m"), METHODS)

    def test_a_cpu_with_fewer_features_gets_none(self) -> None:
        self.assertEqual(self.installed(GLIBC_TUNABLES="glibc.cpu.hwcaps=-AVX2,-BMI2,-SSE4_2"), set())

    def test_another_collector_gets_none(self) -> None:
        self.assertEqual(self.installed("-XX:+UseShenandoahGC"), set())
        # That run wrote its own code, and the two modes have the same barriers.
        self.assertEqual(self.installed("-XX:+UseShenandoahGC", "-XX:ShenandoahGCMode=traversal"), METHODS)

    def test_code_made_under_stress_serves_the_next_run(self) -> None:
        self.assertEqual(self.installed("-XX:+DeoptimizeALot"), set())
        self.assertEqual(self.ask("", "-XX:+DeoptimizeALot"), self.usual)

    def test_the_interpreter_alone_installs_none(self) -> None:
        self.assertEqual(self.installed("-Xint"), set())


unittest.main()
