"""Other people's programs read what `kerndiff report` writes: junitparser and GitHub's cmark."""

import subprocess
import unittest
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

import junitparser

from stored_runs import (FOLDER, HOSTILE_NAME, MARKUP, SAMPLES, SPELLED, hostile_case_run,
                         hostile_run, kerndiff, large_run, real_run, report)


def tests_of(*arguments: str | Path) -> dict[tuple[str, str], Any]:
    """By class and name. It checks that those are unique, and that the stated counts are right."""
    xml = junitparser.JUnitXml.fromstring(report(*arguments, "--junit", "-").encode())
    stated = (xml.tests, xml.failures, xml.errors, xml.skipped)
    xml.update_statistics()
    assert stated == (xml.tests, xml.failures, xml.errors, xml.skipped), stated
    tests = {(test.classname, test.name): test for suite in xml for test in suite}
    assert len(tests) == xml.tests
    return tests


def failures_of(*arguments: str | Path) -> dict[tuple[str, str], Any]:
    return {key: test.result[0] for key, test in tests_of(*arguments).items()
            if not test.is_passed and not test.is_skipped}


class Rendered(HTMLParser):
    """A summary as GitHub's renderer makes it, with raw HTML let through."""

    def __init__(self, *arguments: str | Path) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.prose = self.code = ""
        self._is_in_code = False
        extensions = ["-e", "table", "-e", "autolink", "-e", "strikethrough"]
        self.feed(subprocess.run(["cmark-gfm", "--unsafe", *extensions], capture_output=True,
                                 input=report(*arguments, "--markdown", "-"), encoding="utf-8",
                                 check=True).stdout)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.tags.append(tag)
        self._is_in_code = tag == "code"

    def handle_endtag(self, tag: str) -> None:
        self._is_in_code = False

    def handle_data(self, data: str) -> None:
        if self._is_in_code:
            self.code += data + "\n"
        else:
            self.prose += data


class Junit(unittest.TestCase):
    def test_a_failure_has_its_reason_values_and_command(self) -> None:
        self.assertEqual(len(tests_of(real_run())), 10)
        failures = failures_of(real_run())
        removed = "faults/removed_clockrate_field (sm_80, cubin, emulator)"
        widened = ("kerndiff.cuda-13_1_80", "faults/mul24_widen (sm_100, ptx, emulator)")
        self.assertCountEqual(failures, [("kerndiff.run", "verdict"), widened,
                                         ("kerndiff.cuda-13_1_80", removed),
                                         ("kerndiff.cuda-13_3_33", removed)])
        failure = failures[widened]
        self.assertIn("out[0] is", failure.message)
        self.assertRegex(failure.text, r"(?s)^fail: out\[0\] is.*\ngot .*\nwant .*"
                                       r"kerndiff run faults/mul24_widen --toolkit 13.1.80")

    def test_known_faults_and_those_of_the_baseline_are_no_failures(self) -> None:
        report(real_run(), "--write-known", "known.json")
        self.assertEqual(failures_of(real_run(), "--known", "known.json"), {})
        self.assertEqual(failures_of(real_run(), "--baseline", real_run()), {})

    def test_drift_is_a_failure_on_request(self) -> None:
        self.assertIn(("kerndiff.cuda-13_3_33", "math/f32/erff (sm_80, ptx, emulator)"),
                      failures_of(real_run(), "--fail-on", "drifted"))

    def test_hostile_text_stays_text(self) -> None:
        failures = failures_of(hostile_case_run())
        failure = failures["kerndiff.cuda-13_0_88", f"{HOSTILE_NAME} (sm_80, ptx, emulator)"]
        self.assertIn(MARKUP, failure.message)
        failures = failures_of(hostile_run())
        self.assertEqual(len(failures), 3)
        for failure in failures.values():
            self.assertIn(SPELLED, failure.message)
            self.assertIn(SPELLED, failure.text)

    def test_50000_results_all_fit(self) -> None:
        text = report(large_run(), "--junit", "-")
        self.assertLess(len(text), 30_000_000)
        self.assertEqual(text.count("<testcase "), 50_001)


class Markdown(unittest.TestCase):
    def test_the_verdict_leads_and_the_trend_follows(self) -> None:
        page = Rendered(SAMPLES[0], real_run())
        self.assertRegex(page.prose, r"(?s)^kerndiff FAILED: 3 unexpected results\n6 pass, 3 fail\."
                                     r".*emulated.*Unexpected failures \(2 causes\).*"
                                     r"regressed in 13.1.80; fixed in 13.3.33.*Trend")
        self.assertEqual(page.tags.count("tr"), 3)

    def test_hostile_text_stays_text(self) -> None:
        own = {"h2", "h3", "p", "ul", "li", "strong", "code", "pre", "blockquote", "details",
               "summary", "table", "thead", "tbody", "tr", "th", "td"}
        for run, text in ((hostile_case_run(), MARKUP), (hostile_run(), SPELLED)):
            page = Rendered(hostile_run(), run)
            self.assertLessEqual(set(page.tags), own)
            self.assertEqual(page.tags.count("td"), 2 * page.tags.count("th"))
            self.assertIn(text, page.code)
            self.assertIn(f"\n{HOSTILE_NAME}\n", page.code)
            self.assertNotRegex(page.prose, r"[@#<`|]|example")


class Command(unittest.TestCase):
    def test_it_writes_all_three_for_older_results(self) -> None:
        for sample in SAMPLES:
            out = FOLDER / "new" / sample.stem
            self.assertEqual(report(sample, "--html", out / "r.html", "--junit", out / "r.xml",
                                    "--markdown", out / "r.md"), "")
            self.assertEqual(len(list(out.iterdir())), 3)
            self.assertGreater(len(failures_of(sample)), 1)

    def test_it_refuses_destinations_that_would_lose_something(self) -> None:
        for flags, cause in (
                (["--html", "-", "--junit", "-"], "two reports cannot both go to stdout"),
                (["--html", "a", "--markdown", "./a"], "two reports cannot both go to ./a"),
                (["--html", "."], "it is a folder"),
                (["--junit", "real/results.json"], "the name of a run's results"),
                (["--junit", "/dev/full"], "cannot write /dev/full: No space left")):
            done = kerndiff("report", real_run(), *flags)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
