"""ci/compare-builds, with the program on both sides."""

import json
import os
import unittest
from pathlib import Path

from scripts import ScriptTest

KERNDIFF = Path(os.environ["KERNDIFF"])
WIDENED = "faults/mul24_widen"


class CompareBuilds(ScriptTest):
    def compare(self, before: Path, after: Path, case: str = WIDENED) -> tuple[int, str]:
        return self.call("compare-builds", before, after, case, "--toolkit", "13.1.80",
                         "--out", self.folder)

    def test_finds_nothing_but_what_is_planted_in_a_stored_side(self) -> None:
        status, text = self.compare(KERNDIFF, KERNDIFF)
        self.assertEqual(status, 0, text)
        before, after = self.folder / "before", self.folder / "after"

        run = json.loads((before / "results.json").read_bytes())
        run["results"].append(run["results"][0] | {"case": "gone"})
        run["results"][0]["outputs"][0]["mismatches"] = 7
        self.write("before/results.json", json.dumps(run))
        status, text = self.compare(before, after)
        self.assertEqual(status, 1)
        self.assertRegex(text, r"outputs\[\].mismatches: 1 different\n  faults/mul24.*7 -> 1")
        self.assertIn("results only before: 1 different\n  gone 13.1.80", text)

        self.write("before/results.json", (after / "results.json").read_text(encoding="utf-8"))
        self.write("before/terminal.txt", "other words\n")
        status, text = self.compare(before, KERNDIFF)
        self.assertEqual(status, 1)
        self.assertIn("-other words\n+FAIL faults/mul24_widen", text)

    def test_a_side_without_results_is_no_pass(self) -> None:
        for before, why in [(KERNDIFF, "'nothing' matches nothing"), (self.folder, "is neither")]:
            status, text = self.compare(before, KERNDIFF, "nothing")
            self.assertEqual(status, 2)
            self.assertIn(why, text)


if __name__ == "__main__":
    unittest.main()
