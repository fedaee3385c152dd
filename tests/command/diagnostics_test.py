"""The profiler and the disassembler."""

import unittest

from command_case import CommandCase

PROGRAM = """
public class Busy {
    static long mix(long x) { return x * 31 + (x >>> 7); }
    static long spin(long x) { for (int i = 0; i < 100_000; i++) x = mix(x); return x; }
    public static void main(String[] arguments) {
        var threads = java.lang.management.ManagementFactory.getThreadMXBean();
        long x = 1, end = threads.getCurrentThreadCpuTime() + 300_000_000;
        while (threads.getCurrentThreadCpuTime() < end) x = spin(x);
        System.exit(x == 0 ? 1 : 0);
    }
}
"""


class DiagnosticsTest(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        (self.scratch / "Busy.java").write_text(PROGRAM)
        self.output("javac", "Busy.java")

    def profile(self, flag: str) -> str:
        """The commonest stack."""
        self.output("java", flag, "-XX:Profile=stacks", "Busy")
        rows = [line.split(" ") for line in (self.scratch / "stacks").read_text().splitlines()]
        return max(rows, key=lambda row: int(row[1]))[0]

    def test_the_profile_names_compiled_frames(self) -> None:
        self.assertRegex(self.profile("-Xbatch"), r"^Busy\.main_\[.\];Busy\.spin_\[j\]$")

    def test_the_profile_names_interpreted_frames_and_the_vm(self) -> None:
        self.assertRegex(self.profile("-Xint"), r"^Busy\.main_\[0\];Busy\.spin_\[0\];.*execute$")

    def test_a_profile_that_cannot_be_written_is_refused(self) -> None:
        result = self.tamp("java", "-XX:Profile=missing/stacks", "Busy")
        self.assertEqual(result.returncode, 1)
        self.assertIn("Cannot write the profile missing/stacks", result.stderr)

    def test_disassembly(self) -> None:
        self.assertRegex(self.output("java", "-Xbatch", "-XX:PrintCode=Busy::mix", "Busy"), r"(?s)Busy::mix\n.* ret")


if __name__ == "__main__":
    unittest.main()
