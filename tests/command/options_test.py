"""The VM's options, through the launcher."""

import re
import resource
import signal
import unittest

from command_case import HERE, ReportCase


class OptionsTest(ReportCase):
    def report(self, flags: str, questions: str, **variables: str) -> list[str]:
        command = ["java", *flags.split(), "-cp", self.classes, "Report", *questions.split()]
        return self.output(*command, **variables).splitlines()

    def test_the_vm_and_its_children_are_tamp(self) -> None:
        name, child, home, version = self.report("", "java.vm.name child java.home java.vm.specification.version")
        self.assertTrue(name.startswith("Tamp"))
        self.assertEqual((child, home, version), (name, self.output("home"), "17"))

    def test_javac_runs_on_tamp(self) -> None:
        self.output("javac", "-d", "out", HERE / "Report.java")
        self.assertEqual(self.output("java", "-cp", "out", "-Dkey=value", "Report", "key"), "value")

    def test_sizes(self) -> None:
        for flags in [
            "-Xmx128m",
            "-XX:MaxRAM=512m",
            "-XX:MaxRAM=256m -XX:MaxRAMPercentage=50.0",
            "-XX:MaxRAM=1g -XX:MaxRAMFraction=8",
        ]:
            self.assertIn(int(self.report(flags, "heap")[0]), range(110, 129), flags)
        self.assertEqual(self.report("-XX:ActiveProcessorCount=7", "processors"), ["7"])
        limited = self.tamp("java", "-XX:MaxDirectMemorySize=1m", "-cp", self.classes, "Report", "direct")
        self.assertIn("OutOfMemoryError", limited.stderr)

    def test_assertions(self) -> None:
        for flags, expected in [
            ("-ea", "true false"),
            ("-ea -da:Report -esa", "false true"),
            ("-ea:...", "true false"),
        ]:
            self.assertEqual(self.report(flags, "assertions"), [expected], flags)

    def test_module_and_boot_options(self) -> None:
        self.assertEqual(self.report("", "opened"), ["false"])
        self.assertEqual(self.report("--add-opens java.base/java.lang=ALL-UNNAMED", "opened"), ["true"])
        self.assertEqual(self.report(f"-Xbootclasspath/a:{self.classes}", "loader"), ["null"])

    def test_the_environment_surrounds_the_command_line(self) -> None:
        answers = self.report(
            "-Da=2 -Db=2", "a b c arguments", JAVA_TOOL_OPTIONS="-Da=1 '-Dc=x y'", _JAVA_OPTIONS="-Db=3"
        )
        self.assertEqual(answers, ["2", "3", "x y", "[-Da=1, -Dc=x y, -Da=2, -Db=2, -Db=3]"])

    def test_options_files_as_editors_save_them(self) -> None:
        text = '# the service\'s options\r\n-Dcity="São Paulo"\r\n\r\n\t-Dname=東京 \r\n'
        (self.scratch / "options").write_bytes(text.encode("utf-8-sig"))
        self.assertEqual(self.report("-XX:VMOptionsFile=options", "city name"), ["São Paulo", "東京"])
        (self.scratch / "options").write_bytes(text.encode("utf-16"))
        self.assert_refused(self.tamp("java", "-XX:VMOptionsFile=options", "-version"), "Save it as UTF-8")

    def test_flags_of_start_scripts_are_accepted_silently(self) -> None:
        flags = "-server -Xms32m -Xmn8m -Xss2m -Xshare:off -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:-UseZGC"
        result = self.tamp("java", *flags.split(), "-XX:TieredStopAtLevel=1", "-cp", self.classes, "Report")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))

    def test_tuning_flags_of_later_jdks_are_accepted(self) -> None:
        for flags in [
            "-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational -XX:-ShenandoahPacing",
            "-XX:+UseZGC -XX:+ZGenerational -XX:ZYoungGCThreads=2 -XX:ZCollectionIntervalMajor=60",
            "-XX:+UseCompactObjectHeaders -XX:LockingMode=2 -XX:-AOTAdapterCaching -XX:CompileCommand=MemLimit,*.*,0",
        ]:
            self.assertEqual(self.report(flags, "collect"), ["collected"], flags)

    def test_real_start_scripts_start(self) -> None:
        (self.scratch / "commands").write_text("dontinline a.B$C::read (Ljava/util/List;I)V\ninline a.B::size ()I\n")
        scripts = re.findall(r"^\[(.*)\]\n([^[]*)", (HERE / "start_scripts.txt").read_text(), re.MULTILINE)
        self.assertEqual(len(scripts), 12)
        for name, flags in scripts:
            with self.subTest(name):
                (self.scratch / "arguments").write_text(flags)
                self.assertEqual(self.report("@arguments", "collect"), ["collected"])

    def test_the_vm_is_silent_unless_asked(self) -> None:
        del self.environment["TAMP_ARCHIVE_DIR"]
        noisy = "-Xlog:unheard:stderr --illegal-access=warn -XX:NativeMemoryTracking=summary -XX:SharedArchiveFile=bad"
        (self.scratch / "bad").write_text("not an archive")
        for flags in ["", "", noisy, "-XX:+UseZGC -Xcheck:jni"]:
            answers = self.report(f"-Xmx16m {flags}", "collect dropped fill", JAVA_TOOL_OPTIONS="-Da=1")
            self.assertEqual(answers, ["collected", "defined", "Java heap space"], flags)
        self.assertEqual(self.report("-Xcomp -XX:ReservedCodeCacheSize=1m", "dropped"), ["defined"])
        self.assertEqual(self.output("java", "-XX:+DisplayVMOutputToStderr", "-XX:+PrintFlagsFinal", "-version"), "")

    def test_a_flag_that_is_ignored_says_so(self) -> None:
        warned = self.tamp("java", "-XX:NativeMemoryTracking=summary", "-version")
        self.assertEqual(warned.returncode, 0)
        self.assertIn("ignoring -XX:NativeMemoryTracking=summary, since", warned.stderr)

    def test_flags_select_collectors(self) -> None:
        def using(*flags: str) -> str:
            return self.output("java", *flags, "-Xlog:gc::none", "-version").splitlines()[0]

        self.assertEqual(
            {using("-XX:+UseG1GC"), using("-XX:+UseSerialGC"), using("-XX:+UseZGC", "-XX:-UseZGC")}, {using()}
        )
        self.assertEqual(using("-XX:+UseZGC"), using("-XX:+UseShenandoahGC"))
        self.assertNotEqual(using("-XX:+UseZGC"), using())

    def test_the_limit_on_open_files_is_raised(self) -> None:
        for flag, limit in [("+", resource.getrlimit(resource.RLIMIT_NOFILE)[1]), ("-", 200)]:
            script = f'ulimit -Sn 200; java -XX:{flag}MaxFDLimit -cp "$0" Report files'
            self.assertEqual(self.output("sh", "-c", script, self.classes), str(limit))

    def test_wrong_options_get_one_message(self) -> None:
        for flags, message in {
            "-XX:+UseParalelGC": "Did you mean -XX:+UseParallelGC?",
            "-XX:maxheapsize=1g": "Did you mean -XX:MaxHeapSize=VALUE?",
            "-XX:NewRation=2": "Did you mean -XX:NewRatio=VALUE?",
            "-XX:MaxRAMFraction=0": "not a whole number above 0",
            "-XX:AOTMode=train": "choose auto, on, off, record or create",
            "-XX:AOTMode=record": "give both",
            "-XX:AOTConfiguration=record": "give both",
            "-XX:AOTMode=create -XX:AOTCache=cache": "needs -XX:AOTConfiguration=PATH",
            "--sun-misc-unsafe-memory-access=denied": "choose allow, warn, debug or deny",
            "-Xcmop": "Did you mean -Xcomp?",
            "-Xmx1.5g": "'1.5g' is not a size",
            "-XX:MaxRAMPercentage=150": "percentage from 0 to 100",
            "-XX:+UseEpsilonGC": "does not support running without a collector",
            "-agentlib:jdwp=server=y": "does not support debuggers",
            "-XX:StartFlightRecording=duration=5s": "does not support Flight Recorder",
            "-XX:VMOptionsFile=absent": "No such file",
            "-Xlog:gc:absent/gc.log": "Cannot open the log file",
            "-Xlog:gc::weekday": "Invalid decorator 'weekday'",
        }.items():
            with self.subTest(flags):
                self.assert_refused(self.tamp("java", *flags.split(), "-version"), message)

    def test_impossible_heaps(self) -> None:
        for flags, message in [("-Xmx512", "Too small"), ("-Xmx64g", "32 GB"), ("-Xms2g -Xmx1g", "larger value")]:
            result = self.tamp("java", *flags.split(), "-version")
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)
        self.assertGreater(int(self.report("-XX:MaxRAM=1t -XX:MaxRAMPercentage=75", "heap")[0]), 20_000)

    def test_running_out_of_memory(self) -> None:
        command = ["-Xmx16m", "-cp", self.classes, "Report", "fill"]
        self.assertEqual(
            self.output("java", "-XX:OnOutOfMemoryError=test %p = $PPID && echo ran", *command), "ran\nJava heap space"
        )
        exited = self.tamp("java", "-XX:+ExitOnOutOfMemoryError", *command)
        self.assertEqual(
            (exited.returncode, exited.stdout), (3, "Terminating due to java.lang.OutOfMemoryError: Java heap space\n")
        )
        crashed = self.tamp(
            "java",
            "-XX:+CrashOnOutOfMemoryError",
            "-XX:ErrorFile=crash-%p.log",
            "-XX:OnError=cat crash-%p.log",
            *command,
        )
        self.assertEqual(crashed.returncode, -signal.SIGABRT)
        self.assertIn("Report.fill", crashed.stdout)
        coreless = self.tamp("java", "-XX:+CrashOnOutOfMemoryError", "-XX:-CreateCoredumpOnCrash", *command)
        self.assertEqual(coreless.returncode, 1)

    def test_class_metadata_can_be_limited(self) -> None:
        self.assertEqual(self.report("-XX:MaxMetaspaceSize=16m", "dropped kept"), ["defined", "Metaspace"])

    def test_methods_can_be_kept_from_the_compiler(self) -> None:
        (self.scratch / "commands").write_bytes(
            b"# ours\r\nCompileOnly Report::*\r\n\r\n  exclude Report main ([LS;)V\r\n"
        )
        given = "-XX:CompileCommand=compileonly,Report::* -XX:CompileCommand=exclude,*.main"
        for flags in [given, "-XX:CompileCommandFile=commands"]:
            compiled = "\n".join(self.report(f"-Xcomp -XX:+PrintCompilation {flags}", "processors"))
            self.assertIn("answer", compiled)
            self.assertNotRegex(compiled, "main|java.lang")

    def test_unknown_flags_can_be_skipped(self) -> None:
        self.assertEqual(self.report("-XX:+Unheard -Xodd -XX:+IgnoreUnrecognizedVMOptions -Da=1", "a"), ["1"])

    def test_final_flags_are_printed_in_columns(self) -> None:
        listing = self.output("java", "-Xmx64m", "-XX:+PrintFlagsFinal", "-version")
        self.assertRegex(listing, r"\n   size_t MaxHeapSize {30}= 67108864 +\{product\} \{command line\}\n")
        self.assertRegex(listing, r"\n     bool UseG1GC += false +\{product\} \{default\}\n")

    def test_the_manual_lists_the_present_flags(self) -> None:
        tables = self.output("java", "-XX:+PrintFlagsHelp", "-version")
        self.assertTrue(tables in (HERE.parents[1] / "docs/options.md").read_text(), "run 'make docs'")

    def test_logs(self) -> None:
        line = r"\[\d+\.\d{3}s\]\[info\]\[gc\] GC\(\d+\) Pause Full \(System\.gc\(\)\) \d+M->\d+M\(\d+M\) [\d.]+ms"
        self.assertRegex("\n".join(self.report("-Xlog:GC=Info", "collect")), line)
        self.assertRegex("\n".join(self.report("-verbose:class", "")), r"\[class,load *\] Report source: file:")
        self.assertEqual(self.report("-Xlog:gc -Xlog:disable", "collect"), ["collected"])

    def test_the_old_logging_options_share_one_file(self) -> None:
        self.assertEqual(self.report("-XX:+PrintGCDetails -Xloggc:old:gc.log -XX:+PrintGC", "collect"), ["collected"])
        self.assertIn("[gc,phases]", (self.scratch / "old:gc.log").read_text())
        self.assertEqual(self.report("-XX:+PrintGC -XX:-PrintGC", "collect"), ["collected"])
        self.assertIn("Pause Full", "\n".join(self.report("-XX:+PrintGC", "collect")))

    def test_log_files_rotate(self) -> None:
        self.assertEqual(self.report("-Xlog:gc:file=gc.log:pid,utc:filecount=2,filesize=200", "collect"), ["collected"])
        self.assertEqual(sorted(path.name for path in self.scratch.glob("gc.*")), ["gc.log", "gc.log.0", "gc.log.1"])
        self.assertRegex((self.scratch / "gc.log.0").read_text(), r"^\[[\d-]{10}T[\d:.]{12}\+0000\]\[\d+\] GC")


unittest.main()
