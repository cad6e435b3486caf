"""What ci/check-faults adds to kerndiff's own check, on real results with planted surprises."""

import copy
import json
import os
import runpy
import subprocess
import unittest
from typing import Any

from scripts import CHECKOUT, ScriptTest

SCRIPT = runpy.run_path(str(CHECKOUT / "ci/check-faults"))


def surprises(run: dict[str, Any]) -> str:
    return "\n".join([*SCRIPT["wrong_statuses"](run["results"]), *SCRIPT["wrong_changes"](run)])


class CheckFaults(ScriptTest):
    def test_finds_nothing_but_what_is_planted(self) -> None:
        out = self.folder / "run"
        subprocess.run([os.environ["KERNDIFF"], "run", "faults/erff_drift", "--driver", "emulator",
                        "--toolkit", "13.1.80,13.2.78", "--out", out],
                       check=True, capture_output=True)
        real = json.loads((out / "results.json").read_bytes())
        self.assertEqual(surprises(real), "")
        self.assertIn("13.1.80 to 13.2.78 is unchanged, not drifted",
                      surprises(real | {"changes": []}))
        for planted, surprise in [({"status": "skip"}, "on 13.1.80 (sm_80) is skip"),
                                  ({"status": "inconclusive"}, "is inconclusive"),
                                  ({"case": "math/f16/hexp"}, "hexp on 13.1.80 (sm_80) is pass"),
                                  ({"toolkit": "13.2.51"}, "is drifted, not unchanged")]:
            run = copy.deepcopy(real)
            run["results"][0].update(planted)
            self.assertIn(surprise, surprises(run))


if __name__ == "__main__":
    unittest.main()
