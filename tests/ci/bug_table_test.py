"""ci/bug-table, on small records."""

import json
import unittest
from typing import Any

from scripts import ScriptTest

EMPTY_PAGE = "Above\n<!-- known bugs: begin -->\n<!-- known bugs: end -->\nBelow\n"


def entry(case: str, toolkits: str, **more: Any) -> dict[str, Any]:
    return {"cases": case, "toolkits": toolkits, "archs": "sm_[5-9]*", "reason": "__f | g",
            "signature": "fail values 0123456789ab", **more}


class BugTable(ScriptTest):
    def setUp(self) -> None:
        super().setUp()
        self.page = self.write("page.md", EMPTY_PAGE)

    def generate(self, entries: list[dict[str, Any]], *flags: str) -> tuple[int, str]:
        record = self.write("known.json", json.dumps({"format": 1, "failures": entries}))
        return self.call("bug-table", "--record", record, "--page", self.page, *flags)

    def test_a_bug_has_one_row(self) -> None:
        self.generate([
            entry("faults/a", "11.8.89..12.2.140", workaround="-G"),
            entry("faults/a", "12.3.52..12.4.127"),
            entry("other/b", "13.0.48..13.1.80", archs="sm_1*", notes={"same_as": "faults/a"}),
            entry("faults/c", "11.8.89..13.1.80", signature="crash compile 0123456789ab"),
        ])
        page = self.page.read_text(encoding="utf-8")
        self.assertIn(r"| `a` | to 12.4.127; from 13.0.48 on `sm_100` | \_\_f \| g | -G |", page)
        self.assertRegex(page, r"(?s)^Above\n.*### Crashes.*\| `c` \| all \|.*\nBelow\n$")
        self.assertNotIn("other/b", page)

    def test_a_drivers_bug_is_listed_by_its_versions(self) -> None:
        of_driver = entry("faults/a", "", driver_versions="525.147.05..550.163.01")
        del of_driver["toolkits"]
        self.generate([entry("faults/a", "12.4.127"), of_driver])
        self.assertRegex(self.page.read_text(encoding="utf-8"),
                         r"(?s)`a` \| 12.4.127 .*### Drivers.*`a` \| 525.147.05 to 550.163.01 \|")

    def test_check_fails_for_a_page_that_is_out_of_date(self) -> None:
        entries = [entry("faults/a", "12.4.127")]
        self.assertEqual(self.generate(entries, "--check")[0], 1)
        self.assertEqual(self.page.read_text(encoding="utf-8"), EMPTY_PAGE)
        self.generate(entries)
        self.assertEqual(self.generate(entries, "--check"), (0, ""))
        self.assertIn("out of date", self.generate([entry("faults/a", "12.6.85")], "--check")[1])

    def test_a_bad_entry_is_named(self) -> None:
        for bad, why in [(entry("a", "12.4.127", notes={"same_as": "b"}), "no earlier entry"),
                         (entry("a", "12.4.127", notes={"finder": "x"}), "finder"),
                         (entry("a", "9.0.1"), "no release of the catalogue")]:
            self.assertRegex(self.generate([bad])[1], rf"known.json: failures\[0\]: .*{why}")


if __name__ == "__main__":
    unittest.main()
