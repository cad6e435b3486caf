"""ci/check-includes, on checkouts of one file."""

import unittest

from scripts import ScriptTest


class CheckIncludes(ScriptTest):
    def check(self, source: str, header: str) -> tuple[int, str]:
        file = self.write(source, f"#include <vector>\n#include {header}\n")
        outcome = self.call("check-includes", self.folder)
        file.unlink()
        return outcome

    def test_takes_lower_folders_and_the_own_one(self) -> None:
        for source, header in [
            ("harness/cli/a.cpp", '"reports/html/b.hpp"'),
            ("harness/fuzz/a.cpp", '"harness/triage/reduce/b.hpp"'),
            ("harness/triage/blame/a.hpp", '"harness/triage/bisect/b.hpp"'),
            ("harness/emulator/isa/a.cpp", '"harness/ptx/b.hpp"'),
            ("reference/a.cpp", "<fmt/core.h>"),
        ]:
            self.assertEqual(self.check(source, header), (0, ""), source)

    def test_names_a_planted_violation(self) -> None:
        for source, header, why in [
            ("harness/run/a.cpp", '"reports/b.hpp"', "reports is not below harness/run"),
            ("harness/judge/a.hpp", '"reference/b.hpp"', "reference is not below harness/judge"),
            ("harness/model/a.hpp", "<harness/case/b.hpp>", "harness/case is not below"),
            ("harness/model/a.hpp", '"../case/b.hpp"', "harness/case is not below"),
            ("harness/emulator/a.cpp", '"harness/support/b.hpp"', "may include only harness/ptx"),
            ("reference/a.cpp", '"harness/emulator/b.hpp"', "only harness/device and"),
            ("harness/cli/a.cpp", '"tests/helpers/b.hpp"', "tests has no line"),
        ]:
            status, text = self.check(source, header)
            self.assertEqual(status, 1, source)
            self.assertRegex(text, f"^{source}:2: includes .*{why}")

    def test_a_new_folder_needs_a_line(self) -> None:
        self.assertEqual(self.check("harness/new/a.cpp", "<map>"),
                         (1, "harness/new/a.cpp: harness/new has no line in ci/check-includes\n"))

    def test_a_folder_without_sources_does_not_pass(self) -> None:
        self.assertEqual(self.call("check-includes", self.folder)[0], 1)


if __name__ == "__main__":
    unittest.main()
