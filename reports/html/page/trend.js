// This run after the ones before it.

function trendSection() {
  const { runs } = report;
  if (runs.length < 2) {
    return undefined;
  }
  /** @type {["unexpected" | "accepted" | "inconclusive", string, Series["style"]][]} */
  const lines = [["unexpected", "unexpected", "bad"], ["accepted", "accepted failures", "accepted"],
    ["inconclusive", "inconclusive", "warn"]];
  const all = lines.map(([field, name, style]) => ({
    name, style, hasDots: true,
    points: runs.map((run, x) =>
      ({ x, y: run[field], title: `${run.name}: ${run[field]} ${name}` })),
  }));
  const titles = ["Run", "Verdict", "#Pass", "#Unexpected", "#Flaky", "#Accepted", "#Inconclusive",
    "#Skip"];
  const body = html("tbody");
  const pager = new Pager(body, (/** @type {RunSummary} */ run) => tableRow(titles, [
    [run.name, " ", html("small", "faint", readableTime(run.started))],
    [badge(run.verdict, verdictTones[run.verdict]), " ", html("small", "faint", run.reason)],
    ...[run.passes, run.unexpected, run.flaky, run.accepted, run.inconclusive, run.skips]
      .map((count) => grouped(count))]), 7);
  pager.show([...runs].reverse());
  return section("trend", "Trend",
    html("div", "plots", plot("Results that are no pass or skip",
      namedAxis(runs.map((run) => run.name.slice(-16)), "run"), all, true)),
    html("div", "table", html("table", {}, tableHead(titles), body)), pager.more);
}
