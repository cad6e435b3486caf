"""The HTML report, used in headless Chromium with a mouse and a keyboard."""

import json
import re
import unittest
from functools import cache
from pathlib import Path

from browser import CONTROL, Browser
from stored_runs import (FOLDER, HOSTILE_NAME, MARKUP, SAMPLES, SPELLED, driver_run,
                         hostile_case_run, hostile_run, large_run, load, real_run, report, store,
                         thin_run)

WIDENED = "faults/mul24_widen"
REMOVED = "faults/removed_clockrate_field"
ERFF = "math/f32/erff"


@cache
def page_of(*arguments: str | Path) -> str:
    page = FOLDER / f"page{page_of.cache_info().currsize}.html"
    report(*arguments, "--html", page)
    return page.as_uri()


class Page(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser(FOLDER / "profile")
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.browser.requests.clear()
        self.browser.errors.clear()

    def tearDown(self) -> None:
        self.browser.settle()
        self.assertEqual(self.browser.errors, [])
        own = re.compile(re.escape(FOLDER.as_uri()) + r"/page\d+\.html|data:,")
        self.assertEqual([url for url in self.browser.requests if not own.fullmatch(url)], [])
        self.assertTrue(self.browser.requests)

    def text(self, selector: str) -> str:
        return "\n".join(self.browser.each(selector))

    def cases(self) -> list[str]:
        return self.browser.each(".map-row .case")

    def test_it_leads_with_the_verdict_and_the_causes(self) -> None:
        self.browser.open(page_of(real_run()))
        self.assertEqual(self.text("h1"), "FAILED 3 unexpected results")
        self.assertIn("No GPU was used", self.text("header"))
        self.assertEqual(self.browser.each("#findings details[open] .what a"), [REMOVED, WIDENED])
        self.assertIn("regressed in 13.1.80; fixed in 13.3.33", self.text("#findings"))
        # Signs, and not only colours.
        self.assertEqual("".join(self.browser.each("[role=gridcell]")), "·F·" "·FF" "··≈")
        for toolkit in load(real_run())["toolkits"]:
            for file_hash in toolkit["file_hashes"].values():
                self.assertIn(file_hash, self.text("#tested"))

    def test_search_and_filters(self) -> None:
        self.browser.open(page_of(real_run()))
        self.browser.press("/", *"MEMBER clock*")
        self.assertEqual(self.cases(), [REMOVED])
        self.assertEqual(self.text("#count"), "1 of 3 rows")
        self.browser.press(*" none")
        self.assertEqual(self.cases(), [])
        self.browser.click("#clear")
        self.browser.choose("Results to show", "red")
        self.assertEqual(self.cases(), [WIDENED, REMOVED])
        self.browser.choose("Toolkit", "2")
        self.assertEqual(self.cases(), [REMOVED])
        self.browser.click("#clear")
        self.browser.choose("archs", "sm_100")
        self.assertEqual(self.cases(), [WIDENED])
        self.browser.click(".tile[data-mark=drifted]")
        self.assertEqual(self.cases(), [ERFF])
        self.browser.click(".where button")
        self.assertEqual(self.cases(), [REMOVED])

    def test_the_keyboard_reaches_a_result_and_comes_back(self) -> None:
        self.browser.open(page_of(real_run()))
        self.browser.press("/", "Enter", "ArrowDown", "End", "Enter")
        self.assertRegex(self.text(".result-head"), f"{REMOVED}.*CUDA 13.3.33")
        self.assertIn("clockRate", self.text(".diagnostics"))
        self.assertIn("clockRate", self.text(".source .blamed"))
        self.browser.press("ArrowLeft", "ArrowLeft")
        self.assertRegex(self.text(".result-head"), f"^pass {REMOVED}.*CUDA 12.9.86")
        self.browser.press("Escape")
        self.assertEqual(self.browser.evaluate(
            "[document.querySelector('dialog').open, location.hash, document.activeElement.id]"),
            [False, "", "map"])
        self.browser.press("Tab")
        self.assertEqual(self.browser.evaluate("document.activeElement.ariaLabel"),
                         "Search functions")

    def test_a_link_opens_a_failure_with_all_its_evidence(self) -> None:
        self.browser.open(page_of(real_run()))
        self.browser.click("#cell-0-1")
        link = self.browser.evaluate("location.href")
        self.assertTrue(link.endswith(f"#case={WIDENED}&toolkit=13.1.80&on=sm_100,+ptx,+emulator"))
        self.browser.open(link)
        result = load(real_run())["results"][1]
        self.assertIn(result["outputs"][0]["worst"]["got_hex"], self.text("#result .bad-text"))
        self.assertIn(result["outputs"][0]["worst"]["want_hex"], self.text("#result .good-text"))
        self.assertEqual(self.text(".command code"), " ".join(result["repeat"]))
        self.assertIn("__mul24", self.text(".listing.source"))
        self.assertIn("mul.lo.s32", self.text(".diff .removed"))
        self.assertIn("mul.wide", self.text(".diff .added"))
        self.assertEqual(self.text("#result .tag"), "emulated")
        self.browser.open(page_of(real_run()) + "#case=other")
        self.assertEqual(self.text("#result h2"), "No such result")

    def test_lines_that_never_ran_are_marked(self) -> None:
        self.browser.open(page_of(thin_run()))
        self.browser.click("#cell-0-0")
        self.assertIn("never ran: thin.cu:3", self.text("#result"))
        self.assertRegex(self.text(".source .never-ran"), r"^\s*for \(int turn[^\n]*\s*$")

    def test_errors_are_plotted_and_held_to_their_bounds(self) -> None:
        stored = load(real_run())
        self.browser.open(page_of(real_run()))
        self.assertEqual(self.browser.each("#sign-off td")[1:4], ["within ", "1 ulp ~", "2 ulp "])
        plotted = [float(title.split()[1]) for title in self.browser.each(".main-line title")]
        for figure, result in zip(plotted, stored["results"][6:], strict=True):
            self.assertAlmostEqual(figure, result["outputs"][0]["max_ulp_exact"], delta=0.01)
        self.assertRegex(self.text("#plots figure:first-child .legend"), "^13.3.33.*13.1.80.*2 ulp")

        bounds = stored["results"][7]["outputs"][0]["accuracy"]["bounds"]
        bounds[0] |= {"mismatches": 5, "max_ulp": 9}
        self.browser.open(page_of(store("broken-bound", stored)))
        self.assertRegex(self.text("#sign-off td"), "(?s)broken +5 wrong; 1 of 3.*9 ulp.*13.1.80$")
        self.browser.choose("Release", "2")
        self.assertEqual(self.text("#sign-off .badge"), "within")

    def test_drivers_stand_against_toolkits_and_a_cost_is_plotted_along_both(self) -> None:
        self.browser.open(page_of(driver_run()))
        self.assertEqual([name.split()[0] for name in self.browser.each("#drivers td:first-child")],
                         ["jit:535.216.03", "jit:550.163.01"])
        self.assertEqual(len(self.browser.each("#drivers .counts")), 4)
        self.browser.click("#cell-0-0")
        sizes = {(result["toolkit"], result["driver"]): result["measurements"]["ptx_bytes"]
                 for result in load(driver_run())["results"]}
        labels = self.browser.each("#result option")
        self.browser.choose("Cost to plot", str(next(
            at for at, label in enumerate(labels) if "PTX" in label)))
        self.assertEqual(
            [title.split()[:2] for title in self.browser.each("#cost-plots .main-line title")],
            [[f"{name}:", str(sizes[toolkit, driver])] for name, toolkit, driver in (
                ("11.8.89", "11.8.89", "jit:535.216.03"),
                ("12.2.140", "12.2.140", "jit:535.216.03"),
                ("jit:535.216.03", "11.8.89", "jit:535.216.03"),
                ("jit:550.163.01", "11.8.89", "jit:550.163.01"))])

    def test_a_night_shows_its_trend_and_each_kind_of_news(self) -> None:
        stored = load(real_run())
        results = stored["results"]
        results[1]["reruns"] = [{"status": "pass", "reason": "", "differs": True}]
        del results[6:]
        entry = {"cases": [REMOVED], "signature": results[4]["signature"], "reason": "it is gone"}
        (FOLDER / "known.json").write_text(json.dumps({"format": 1, "failures": [entry]}))
        self.browser.open(page_of(real_run(), store("night", stored), "--baseline", real_run(),
                                  "--known", "known.json"))
        self.assertEqual("".join(self.browser.each("[role=gridcell]")), "·~·" "MMM" "SKK")
        self.assertEqual([title.split()[0] for title in self.browser.each("#findings h3")],
                         ["Flakes", "Lost", "Stale", "Known"])
        self.assertEqual(self.browser.each("#trend circle title")[-2:],
                         ["real: 3 unexpected", "night: 1 unexpected"])
        self.browser.click("#cell-0-1")
        self.assertIn("Not shown: it is no longer there", self.opened_files())

    def opened_files(self) -> str:
        self.browser.each("#result details", "one.open = true")
        self.browser.settle()
        return self.text("#result details")

    def test_dark_mode_follows_the_system_and_the_button(self) -> None:
        def is_dark() -> bool:
            colour = self.browser.evaluate("getComputedStyle(document.body).backgroundColor")
            return max(map(int, re.findall(r"\d+", colour))) < 64

        self.addCleanup(self.browser.prefer, "light")
        self.browser.open(page_of(real_run()))
        self.assertFalse(is_dark())
        self.browser.prefer("dark")
        self.browser.settle()
        self.assertTrue(is_dark())
        self.browser.click("#theme")
        self.assertFalse(is_dark())

    def test_it_fits_a_phone_and_prints(self) -> None:
        self.addCleanup(self.browser.resize, 1400, 900)
        self.browser.resize(360, 700)
        self.browser.open(page_of(real_run()))
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)
        closed = "document.querySelectorAll('details:not([open])').length"
        self.browser.evaluate(f"addEventListener('beforeprint', () => window.onPaper = {closed})")
        self.browser.call("Page.printToPDF")
        self.assertEqual(self.browser.evaluate(f"[onPaper, {closed}]"), [0, 1])

    def test_hostile_text_stays_text(self) -> None:
        self.browser.open(page_of(hostile_case_run()))
        self.assertEqual(self.cases(), [HOSTILE_NAME])
        self.browser.click(".what a")
        self.opened_files()
        self.assertIn(MARKUP + r" \x1b\x01\xff", self.text(".listing.source"))
        self.assertIn(MARKUP, self.text(".listing.log"))

        self.browser.open(page_of(hostile_run(), hostile_run()))
        self.assertEqual(self.browser.evaluate("document.title"),
                         f"kerndiff FAILED: 3 unexpected results{SPELLED}")
        for row, case in enumerate(self.cases()):
            self.assertTrue(case.endswith(SPELLED))
            self.browser.evaluate(f"document.getElementById('cell-{row}-1').click()")
            self.browser.settle()
            self.opened_files()
            self.assertIn(case, self.text("#result h2"))
            self.assertEqual(self.browser.each("img, a:not([href^='#'])"), [])
            self.browser.press("Escape")
        self.assertEqual(len(self.browser.each("script")), 2)

    def test_without_scripts_it_still_gives_the_summary(self) -> None:
        self.browser.call("Emulation.setScriptExecutionDisabled", value=True)
        self.browser.open(page_of(hostile_run()))
        self.browser.call("Emulation.setScriptExecutionDisabled", value=False)
        self.assertIn(WIDENED + SPELLED, self.text("pre"))
        self.assertEqual(self.browser.each("img, nav"), [])

    def test_older_and_empty_results_open(self) -> None:
        for sample in SAMPLES:
            self.browser.open(page_of(sample))
            self.browser.click("[role=gridcell].sign")
            self.assertIn(self.cases()[0], self.text("#result h2"))
        self.browser.open(page_of(store("empty", {"format": 1, "results": []})))
        self.browser.press("/", "Enter", "ArrowDown", "Enter")
        self.assertEqual(self.text("h1"), "ERROR nothing was checked")

    def test_of_50000_results_only_those_in_view_are_drawn(self) -> None:
        self.browser.open(page_of(large_run()))
        self.assertEqual(self.cases()[0], "case1999")
        self.browser.press("/", "Enter")
        self.browser.press("End", modifiers=CONTROL)
        self.assertEqual(self.cases()[-1], "case1998")
        self.assertLess(self.browser.evaluate("document.querySelectorAll('*').length"), 2000)
        self.browser.press("/", *"needle", "Enter", "Enter")
        self.assertRegex(self.text(".result-head"), "case1999.*CUDA 12.24.0")


if __name__ == "__main__":
    unittest.main()
