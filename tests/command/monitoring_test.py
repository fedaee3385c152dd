"""The JDK's tools against a program that this test starts; crash reports; agents that cannot load."""

import getpass
import gzip
import os
import re
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from command_case import HERE, JDK, JNI_INCLUDES, NOBODY, CommandCase
from hprof import HeapDump

SOURCES = HERE / "monitored"


class MonitoringTest(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        self.environment["TAMP_ARCHIVE_DIR"] = "off"

    def compile(self, name: str) -> None:
        subprocess.run([JDK / "bin/javac", "-d", self.scratch, SOURCES / name], check=True, capture_output=True)

    def start_idle(self, *flags: str) -> "subprocess.Popen[str]":
        self.compile("Idle.java")
        command = [f"{self.output('home')}/bin/java", *flags, "Idle", "word"]
        pipe = subprocess.PIPE
        idle = subprocess.Popen(command, cwd=self.scratch, env=self.environment, stdin=pipe, stdout=pipe, text=True)
        self.enterContext(idle)
        assert idle.stdout
        self.assertEqual(idle.stdout.readline(), "ready\n")
        return idle

    def stock(self, tool: str, *arguments: object) -> str:
        command = [str(JDK / "bin" / tool), *map(str, arguments)]
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=60).stdout

    def test_attaching_tools(self) -> None:
        idle = self.start_idle("-Xmx100m")
        dump = self.stock("jstack", "-l", idle.pid)
        self.assertRegex(dump, r'"main" #1 .*\n +java.lang.Thread.State: RUNNABLE')
        self.assertRegex(dump, r"at Idle.main\(Idle.java:\d+\)\n\t- locked <0x\w+> \(a \[LIdle\$Parcel;\)")
        self.assertRegex(dump, r"synchronizers:\n\t- <0x\w+> \(a java.util.concurrent.locks.ReentrantLock")
        self.assertRegex(self.stock("jmap", "-histo:live", idle.pid), r" 1234 +\d+  Idle\$Parcel\n")
        self.assertEqual(self.stock("jinfo", "-flag", "MaxHeapSize", idle.pid), "-XX:MaxHeapSize=104857600\n")
        self.assertIn("does not support Flight Recorder", self.stock("jcmd", idle.pid, "JFR.start"))
        (self.scratch / "classes").write_text("an earlier histogram")
        self.stock("jmap", f"-histo:file={self.scratch}/classes", idle.pid)
        self.assertIn("Idle$Parcel", (self.scratch / "classes").read_text())
        self.assertIn("tamp/libjvm.so", self.stock("jcmd", idle.pid, "VM.dynlibs"))

        socket = Path(f"/tmp/.java_pid{idle.pid}")
        self.assertEqual(socket.stat().st_mode & 0o777, 0o600)
        socket.unlink()
        self.assertIn("java_command: Idle word", self.output("jcmd", str(idle.pid), "VM.command_line"))
        self.assertEqual(idle.communicate(), ("", None))
        self.assertFalse(socket.exists())

    def test_flags_can_be_changed(self) -> None:
        idle = self.start_idle("-Xrs")
        self.assertEqual(self.stock("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", idle.pid), "")
        self.stock("jcmd", idle.pid, "VM.set_flag", "HeapDumpPath", "elsewhere")
        flags = self.stock("jcmd", idle.pid, "VM.flags")
        self.assertIn("-XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=elsewhere", flags)
        self.assertIn("cannot be changed", self.stock("jcmd", idle.pid, "VM.set_flag", "MaxHeapSize", "1"))
        self.assertIn("must be a boolean", self.stock("jcmd", idle.pid, "VM.set_flag", "PrintConcurrentLocks", "2"))

    def test_remote_management_can_be_started_and_stopped(self) -> None:
        idle = self.start_idle("-Djava.rmi.server.hostname=127.0.0.1")
        settings = [f"jmxremote.{text}" for text in ["host=127.0.0.1", "port='0'", "ssl=false", "authenticate=false"]]
        for _ in range(2):
            self.assertIn("successfully", self.stock("jcmd", idle.pid, "ManagementAgent.start", *settings))
            self.assertIn("already started", self.stock("jcmd", idle.pid, "ManagementAgent.start", *settings))
            self.assertIn("successfully", self.stock("jcmd", idle.pid, "ManagementAgent.stop"))

    def test_loading_agents_can_be_forbidden(self) -> None:
        idle = self.start_idle("-XX:-EnableDynamicAgentLoading")
        self.assertIn("loading is not enabled", self.stock("jcmd", idle.pid, "JVMTI.agent_load", "agent.jar"))

    @unittest.skipUnless(os.geteuid() == 0, "needs a second user")
    def test_another_user_cannot_attach(self) -> None:
        idle = self.start_idle("-XX:+StartAttachListener")
        self.assertIn("Tamp", self.stock("jcmd", idle.pid, "VM.version"))
        command = [str(JDK / "bin/jcmd"), "-J-XX:-UsePerfData", str(idle.pid), "VM.version"]
        tool = subprocess.run(command, user=NOBODY, group=NOBODY, cwd="/", capture_output=True, text=True, timeout=60)
        self.assertEqual(tool.returncode, 1)
        self.assertNotIn("Tamp", tool.stdout)

        # The VM asks who is calling, and doesn't rely on the socket's permissions alone.
        socket = Path(f"/tmp/.java_pid{idle.pid}")
        socket.chmod(0o666)
        client = f"import os, socket, sys; os.setuid({NOBODY}); s = socket.socket(socket.AF_UNIX)\n"
        client += "s.connect(sys.argv[1]); print(s.recv(1))"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", client, socket], timeout=5), b"b''\n")

    def test_heap_dump(self) -> None:
        idle, path = self.start_idle(), self.scratch / "heap.hprof"
        self.assertIn("Heap dump file created", self.stock("jmap", f"-dump:live,file={path}", idle.pid))
        self.assertIn("File exists", self.stock("jcmd", idle.pid, "GC.heap_dump", f"'{path}'"))
        dump = HeapDump(path)
        self.assertEqual(dump.references - dump.objects, set())
        self.assertEqual(dump.instances_by_class()["Idle$Parcel"], 1234)
        parcel = next(key for key, (cls, _) in dump.instances.items() if dump.class_names[cls] == "Idle$Parcel")
        self.assertEqual(dump.values(parcel)["weight"], 0x1122334455667788)
        self.assertEqual(dump.primitive_arrays[dump.values(parcel)["contents"]], b"\1\2\xff\xff")
        held = [
            dump.instances[key][0] for key, frame in dump.locals if frame == "Idle.java:main" and key in dump.instances
        ]
        self.assertIn("java/util/concurrent/locks/ReentrantLock", [dump.class_names[cls] for cls in held])

    def test_compressed_heap_dumps(self) -> None:
        idle, path = self.start_idle(), self.scratch / "heap.hprof"
        self.stock("jmap", f"-dump:gz=1,file={path}.1.gz", idle.pid)
        self.stock("jcmd", idle.pid, "GC.heap_dump", "-gz=1", f"'{path}.2.gz'")
        for number in [1, 2]:
            path.write_bytes(gzip.decompress(Path(f"{path}.{number}.gz").read_bytes()))
            self.assertEqual(HeapDump(path).instances_by_class()["Idle$Parcel"], 1234)
        self.assertIn("Heap dump file created", self.stock("jcmd", idle.pid, "GC.heap_dump", "-overwrite", f"'{path}'"))

    def test_heap_dump_when_memory_runs_out(self) -> None:
        self.compile("Idle.java")
        result = self.tamp("java", "-Xmx20m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=.", "Idle")
        self.assertIn("java.lang.OutOfMemoryError: Java heap space\nDumping heap to ./java_pid", result.stdout)
        (path,) = self.scratch.glob("java_pid*.hprof")
        self.assertEqual(HeapDump(path).instances_by_class()["Idle$Parcel"], 1234)

    def test_counters(self) -> None:
        idle = self.start_idle()
        file = Path(f"/tmp/hsperfdata_{getpass.getuser()}/{idle.pid}")
        self.stock("jcmd", idle.pid, "GC.run")
        time.sleep(1)
        for report in [self.stock("jstat", "-gc", idle.pid), self.output("jstat", "-gc", str(idle.pid))]:
            headings, values = (line.split() for line in report.splitlines())
            columns = dict(zip(headings, values, strict=True))
            self.assertEqual(columns["FGC"], "1")
            self.assertGreater(float(columns["OU"]), 30)
        self.assertIn("System.gc()", self.stock("jstat", "-gccause", idle.pid))
        self.assertRegex(self.stock("jps", "-lm"), re.compile(rf"^{idle.pid} Idle word$", re.MULTILINE))
        self.assertIn('sun.rt.javaCommand="Idle word"', self.stock("jcmd", idle.pid, "PerfCounter.print"))
        idle.communicate()
        self.assertFalse(file.exists())

    def test_switching_it_off(self) -> None:
        idle = self.start_idle("-XX:+DisableAttachMechanism", "-XX:-UsePerfData")
        (self.scratch / f".attach_pid{idle.pid}").touch()
        idle.send_signal(signal.SIGQUIT)
        time.sleep(0.5)
        self.assertFalse(Path(f"/tmp/.java_pid{idle.pid}").exists())
        self.assertFalse(Path(f"/tmp/hsperfdata_{getpass.getuser()}/{idle.pid}").exists())
        self.assertIn("Full thread dump Tamp", idle.communicate()[0])

    def test_faults(self) -> None:
        self.compile("Faults.java")
        for mode in ["-Xint", "-Xbatch"]:
            self.assertEqual(self.output("java", mode, "Faults").split(), ["caught", "caught", "caught", "0"])
        crash = self.tamp("java", "Faults", "crash")
        self.assertEqual((crash.returncode, crash.stdout), (-signal.SIGABRT, ""))
        self.assertRegex(crash.stderr, r"crashed with SIGSEGV at pc \w+, address 0x1230")
        self.assertRegex(
            crash.stderr, r"(?s)Native frames:.* native_call\+.*at Faults.crash\(Faults.java:\d+\).*\"main\""
        )

    def test_agents_change_archived_classes_and_code(self) -> None:
        del self.environment["TAMP_ARCHIVE_DIR"]
        self.compile("Rewriter.java")
        (self.scratch / "manifest").write_text("Premain-Class: Rewriter\nCan-Retransform-Classes: true\n")
        self.output("jar", "cfm", "agent.jar", "manifest", "Rewriter.class", "Rewriter$Word.class")
        java, program = ["java", "-Xbatch"], ["-cp", "agent.jar", "Rewriter"]
        self.assertEqual(self.output(*java, "-XX:ArchiveClassesAtExit=top", *program), "before Optional.empty")
        java += ["-Xshare:on", "-XX:SharedArchiveFile=top", "-Xlog:class+load:file=loaded"]
        self.assertEqual(self.output(*java, "-javaagent:agent.jar=loading", *program), "after! Optional.empty")
        later = self.output(*java, "-javaagent:agent.jar=later", *program)
        self.assertEqual(later, "before Optional.empty\nafter! Optional.EMPTY")
        self.assertIn("Rewriter$Word source: shared objects file (top)", (self.scratch / "loaded").read_text())

    def test_agents_that_cannot_load(self) -> None:
        library = self.scratch / "libgreedy.so"
        subprocess.run(["cc", "-shared", "-fPIC", *JNI_INCLUDES, "-o", library, SOURCES / "greedy_agent.c"], check=True)
        refused = self.tamp("java", f"-agentpath:{library}", "-version")
        self.assert_refused(refused, "an agent needs the function SetTag")
        self.assertIn("the capability can_pop_frame", refused.stderr)
        self.assertNotIn("can_redefine_classes", refused.stderr)
        self.assertIn("Cannot load the agent library absent", self.tamp("java", "-agentlib:absent", "-version").stderr)
        self.assertIn("absent.jar", self.tamp("java", "-javaagent:absent.jar", "-version").stderr)


if __name__ == "__main__":
    unittest.main()
