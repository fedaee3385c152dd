"""The collectors' options and logs."""

import re
import subprocess
import unittest

from command_case import HERE, JDK, CommandCase

CONCURRENT = "-XX:+UseShenandoahGC"


class CollectorTest(CommandCase):
    def run_benchmark(self, flags: list[str], name: str, *arguments: str) -> str:
        source = HERE.parents[1] / "bench/gcbench" / f"{name}.java"
        subprocess.run([JDK / "bin/javac", "-d", self.scratch, source], check=True)
        return self.output("java", *flags, name, *arguments)

    def test_heap_limits(self) -> None:
        self.output("java", "-Xmx32g", "-version")
        for flags, message in [
            (["-Xmx33g"], "at most 32 GB"),
            (["-Xmx1m"], "Too small maximum heap"),
            ([CONCURRENT, "-XX:ShenandoahGCMode=iu"], "choose satb or traversal"),
        ]:
            result = self.tamp("java", *flags, "-version")
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stdout + result.stderr)

    def test_the_log_of_a_full_collection(self) -> None:
        log = self.run_benchmark(
            ["-Xlog:gc,gc+phases", "-XX:ParallelGCThreads=3"], "FullCompaction", "mixed", "16", "1"
        )
        self.assertRegex(log, r"GC\(0\) Pause Young \(Allocation Failure\) \d+M->\d+M\(\d+M\) [\d.]+ms\n")
        self.assertRegex(log, r"Marking Phase [\d.]+ms\n(.*\n)+.*Worker 2: deferred \d+, .*\n.*Pause Full \(System.gc")

    def test_the_table_of_concurrent_phases(self) -> None:
        log = self.run_benchmark([CONCURRENT, "-Xlog:gc+stats"], "FullCompaction", "small", "16", "2")
        self.assertRegex(log, r"Final Mark \(G\) +total .*\n.*Final Mark \(N\) .*\n(.*Roots.*\n){2}.*Finish Queues ")

    def test_a_cycle_short_of_memory_falls_back_on_compaction(self) -> None:
        for mode in ("satb", "traversal"):
            log = self.run_benchmark([CONCURRENT, f"-XX:ShenandoahGCMode={mode}", "-Xmx32m", "-Xlog:gc"], "FillHeap")
            self.assertIn("recovered_mb=8", log)
            self.assertRegex(log, re.compile(r"Concurrent cycle.*Pause Full \(Allocation Failure\)", re.DOTALL))

    def test_a_large_array_waits_for_a_cycle_without_stopping_the_world(self) -> None:
        subprocess.run([JDK / "bin/javac", "-d", self.scratch, HERE / "LargeArray.java"], check=True)
        for mode in ("satb", "traversal"):
            flags = [CONCURRENT, f"-XX:ShenandoahGCMode={mode}", "-XX:ShenandoahFreeThreshold=0", "-Xmx64m", "-Xlog:gc"]
            log = self.output("java", *flags, "LargeArray")
            self.assertIn("allocated true", log)
            self.assertIn("Concurrent cycle (Allocation Failure)", log)
            self.assertNotRegex(log, "Degenerated|Pause Full")

    def run_hiding(self, mode: str, collections: int, *flags: str) -> str:
        subprocess.run([JDK / "bin/javac", "-d", self.scratch, HERE / "Hiding.java"], check=True)
        mode_flag = f"-XX:ShenandoahGCMode={mode}"
        return self.output("java", CONCURRENT, mode_flag, "-Xlog:gc", *flags, "Hiding", str(collections))

    def test_hiding_new_objects_does_not_keep_a_traversal_from_ending(self) -> None:
        log = self.run_hiding("traversal", 10, "-Xmx1g")
        self.assertGreaterEqual(log.count("Concurrent cycle (System.gc())"), 10)
        self.assertNotIn("Pause Full", log)

    def test_a_cycle_degenerates_in_each_phase(self) -> None:
        stress = ["-XX:+ShenandoahAllocFailureALot", "-XX:ShenandoahGCHeuristics=aggressive", "-XX:+VerifyHeap"]
        for mode, phases in {"satb": {"marking", "evacuation", "update"}, "traversal": {"traversal"}}.items():
            log = self.run_hiding(mode, 40, *stress)
            found = re.findall(r"Concurrent (\w+) .*\n(?:.*(?:precleaning|Pacing).*\n)*.*Pause Degenerated", log)
            self.assertLessEqual(phases, set(found))

    def test_an_idle_program_gives_its_memory_back(self) -> None:
        subprocess.run([JDK / "bin/javac", "-d", self.scratch, HERE / "Idle.java"], check=True)
        for collector in ("-XX:-UseShenandoahGC", CONCURRENT):
            log = self.output("java", collector, "-XX:IdleCollectionMillis=200", "-Xlog:gc", "Idle", "20000")
            self.assertIn("shrunk", log)
            self.assertIn("(Idle)", log)
        self.assertEqual(self.output("java", "-XX:IdleCollectionMillis=0", "Idle", "500"), "kept")


unittest.main()
