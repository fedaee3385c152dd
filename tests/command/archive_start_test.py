"""A start-up skips the work that the base layer and the VM's own linking make needless."""

import unittest

from archive_case import ArchiveCase, compile_tree


class StartTest(ArchiveCase):
    def uses_layer(self, *flags: str) -> bool:
        return "Using the archived boot layer" in self.ask("once", "-Xlog:cds", *flags)

    def test_the_boot_layer_serves_options_that_resolve_the_same_modules(self) -> None:
        self.assertTrue(self.uses_layer())
        self.assertTrue(self.uses_layer("--add-opens=java.base/java.lang=ALL-UNNAMED", "-ea"))
        self.assertTrue(self.uses_layer("--add-modules=java.sql,ALL-DEFAULT"))

    def test_other_options_get_their_own(self) -> None:
        for flag in ("--add-modules=java.se", "--limit-modules=java.base", f"-Xbootclasspath/a:{self.scratch}"):
            self.assertFalse(self.uses_layer(flag), flag)

    def test_it_starts_when_none_of_the_archived_classes_fits(self) -> None:
        self.assertEqual(self.ask("once", "-XX:+BytecodeVerificationLocal"), self.ask("once"))

    def test_the_second_class_of_a_package_is_not_read_from_its_jar(self) -> None:
        self.ask("once sum")
        self.assertIn("Defining parts/Base without reading", self.ask("once sum", "-Xlog:cds+class"))

    def test_common_call_sites_run_no_bootstrap_method(self) -> None:
        self.class_path = str(self.write_jar("sites.jar", compile_tree("sites")))
        for flag, bootstraps in (("-XX:+UseDirectLinking", False), ("-XX:-UseDirectLinking", True)):
            log = self.ask("", "-Xlog:class+load", flag)
            self.assertIn("Pair[left=1, right=two] 31 true", log)
            self.assertEqual("java.lang.invoke.BootstrapMethodInvoker " in log, bootstraps)


unittest.main()
