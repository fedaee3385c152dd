"""libjvm.so as native code sees it: what it exports, embedding it, checked calls and chained signals."""

import re
import signal
import subprocess
import unittest
from pathlib import Path

from command_case import HERE, JDK, JNI_INCLUDES, CommandCase

LIBRARY = "lib/server/libjvm.so"
NATIVE = HERE / "native"
LATER_FUNCTIONS = {"IsVirtualThread", "GetStringUTFLengthAsLong"}
FATAL_MISUSE = {
    "keep stale": "Bad global or local ref",
    "deleted": "Bad global or local ref",
    "argument": "Bad global or local ref",
    "not-global": "Invalid global JNI handle",
    "not-local": "Invalid local JNI handle",
    "not-class": "class argument that is not a class",
    "not-string": "received a non-string",
    "not-array": "Non-array passed",
    "not-throwable": "not a Throwable",
    "thread": "Using JNIEnv in non-Java thread",
    "field-type": "Field type (instance) mismatch",
    "static-field": "Static field ID passed",
    "instance-field": "Non-static field ID passed",
    "null-object": "Null object passed",
    "receiver": "Wrong object class or methodID",
    "overrun": "ReleaseIntArrayElements: failed bounds check",
    "twice": "not allocated by GetIntArrayElements",
    "mode": "Unrecognized array release mode",
    "element-type": "Array element type mismatch",
    "not-objects": "Object array expected",
}
TOLERATED_MISUSE = {
    "descriptor": 'will only accept "Misuse"',
    "untested": "without checking exceptions when required to from CallVoidMethod\n",
    "pending": "JNI call made with exception pending",
    "critical": "Calling other JNI functions in the scope of",
}


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def interface_symbols(which: str, *libraries: Path) -> set[str]:
    names = run("nm", "--dynamic", "--just-symbols", "--without-symbol-versions", which, *libraries).split()
    return {name for name in names if name.startswith(("JVM_", "jio_"))}


class NativeInterfaceTest(CommandCase):
    def test_every_import_of_the_jdk_is_defined(self) -> None:
        imported = interface_symbols("--undefined-only", *JDK.glob("lib/*.so"))
        self.assertIn("JVM_DefineModule", imported)
        self.assertEqual(imported - interface_symbols("--defined-only", Path(self.output("home")) / LIBRARY), set())

    def test_every_function_of_jni_is_called_by_a_test(self) -> None:
        declared = set(re.findall(r"\(JNICALL \* ?(\w+)\)", (JDK / "include/jni.h").read_text())) | LATER_FUNCTIONS
        self.assertGreater(len(declared), 230)
        sources = run("cc", "-E", *JNI_INCLUDES, HERE / "embedder.c", *HERE.parent.glob("java/jni/*.c"))
        self.assertEqual(declared - set(re.findall(r"\(\*\w+\)\s*->\s*(\w+)", sources)), set())

    def test_options_are_read_in_the_encoding_of_the_locale(self) -> None:
        # The class loader of JDK 17 refuses a path with a character beyond 16 bits, on HotSpot too.
        folder, value = self.scratch / "東京", "\xe9\N{GRINNING FACE}"
        folder.mkdir()
        (folder / "A.java").write_text(
            'class A { public static void main(String[] a) { System.out.print(System.getProperty("a")); } }'
        )
        self.output("javac", folder / "A.java")
        self.assertEqual(self.output("java", "-cp", folder, f"-Da={value}", "A"), value)

    def test_embedding_answers_as_the_stock_jvm(self) -> None:
        program = self.scratch / "embedder"
        run("cc", *JNI_INCLUDES, "-pthread", "-o", program, HERE / "embedder.c")
        self.assertEqual(run(program, Path(self.output("home")) / LIBRARY), run(program, JDK / LIBRARY))

    def test_a_program_linked_with_the_stock_jvm_finds_tamp_on_its_library_path(self) -> None:
        run("cc", *JNI_INCLUDES, "-o", self.scratch / "linked", NATIVE / "linked.c", f"-L{JDK}/lib/server", "-ljvm")
        self.assertRegex(self.output("./linked", LD_LIBRARY_PATH=f"{self.output('home')}/lib/server"), "^Tamp ")

    def test_an_embedder_s_hooks_run_however_the_vm_ends(self) -> None:
        run("cc", *JNI_INCLUDES, "-o", self.scratch / "hooks", NATIVE / "hooks.c", f"-L{JDK}/lib/server", "-ljvm")
        server = f"{self.output('home')}/lib/server"
        for arguments, status, last_line in [
            ("exit", 7, "exit hook 7"),
            ("fatal", -signal.SIGABRT, "abort hook"),
            ("fault", -signal.SIGABRT, "abort hook"),
            ("fault -XX:-CreateCoredumpOnCrash", 1, "abort hook"),
        ]:
            with self.subTest(arguments):
                result = self.tamp("./hooks", *arguments.split(), LD_LIBRARY_PATH=server)
                self.assertEqual((result.returncode, result.stdout.splitlines()[-1:]), (status, [last_line]))

    def build(self, name: str) -> list[str]:
        library = self.scratch / f"lib{name.lower()}.so"
        run("cc", "-shared", "-fPIC", *JNI_INCLUDES, "-o", library, NATIVE / f"{name.lower()}.c")
        run(JDK / "bin/javac", "-d", self.scratch, NATIVE / f"{name}.java")
        return ["-Djava.library.path=.", name]

    def test_checked_calls_report_misuse(self) -> None:
        command = ["java", "-Xcheck:jni", *self.build("Misuse")]
        for mode in ["-Xint", "-Xcomp"]:
            answers = self.output(command[0], mode, *command[1:], "none", "last-call", "none")
            self.assertEqual(answers, "none 7\nlast-call 1\nnone 7")
        for faults, message in (FATAL_MISUSE | TOLERATED_MISUSE).items():
            with self.subTest(faults):
                result = self.tamp(*command, *faults.split())
                self.assertIn(message, result.stdout)
                self.assertEqual(result.returncode, -signal.SIGABRT if faults in FATAL_MISUSE else 0)
                if faults not in ["thread", "critical"]:
                    self.assertRegex(result.stdout, r"in native method: .*\n\tat Misuse.commit\(Native Method\)\n")
        self.assertEqual(self.output("java", *command[2:], "untested", "pending"), "untested 1\npending 1")

    def test_other_handlers_of_faults_are_chained(self) -> None:
        command = ["java", "-Xbatch", *self.build("Handlers")]
        early = self.output("env", "INSTALL_EARLY=1", "LD_PRELOAD=./libhandlers.so", *command)
        late = self.output("env", f"LD_PRELOAD={JDK}/lib/libjsig.so", *command, "install")
        self.assertEqual({early, late}, {"caught, and handled 1"})


if __name__ == "__main__":
    unittest.main()
