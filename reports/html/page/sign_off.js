// Measured errors against their bounds.

/**
 * One bound of one output on one release.
 * @typedef {object} Measure
 * @property {Cell} cell
 * @property {Output} output
 * @property {Sweep} sweep
 * @property {Bound} bound
 * @property {number} weight The larger, the worse.
 */

/**
 * The worst measure of a bound, with the counts of the releases on which it held and was broken,
 * and the range of the former if they are not all.
 * @typedef {Measure & { held: number, broken: number, releases: string }} BoundLine
 */

/** @param {Cell | undefined} cell */
function isSwept(cell) {
  return cell?.outcome.outputs?.[0].sweep !== undefined;
}

/** @param {Bound} bound */
function describeBound(bound) {
  return bound.rule + (bound.where ? ` where ${bound.where}` : "");
}

/** @param {Bound} bound */
function measuredIn(bound) {
  if (bound.steps === "NaN") {
    return "NaN against a number";
  }
  const steps = bound.steps.length > 6 ? Number(bound.steps).toPrecision(3) : bound.steps;
  return bound.error ? `${bound.kind} ${bound.error}` : `${steps} ulp`;
}

/**
 * How much of the bound the error takes. NaN if that is no plain number.
 * @param {Bound} bound
 */
function shareOf(bound) {
  const limit = bound.limit ?? NaN;
  const measured = figureOf(bound.error || bound.steps);
  const share = measured === 0 && limit === 0 ? 0 : measured / limit;
  // A wrong special value has no size.
  return bound.mismatches > 0 && share <= 1 ? NaN : share;
}

/** @param {BoundLine} line @returns {[string, string]} A text and its tone. */
function standingOf({ bound, cell }) {
  if (bound.mismatches === 0) {
    return bound.kind === "none" ? ["no bound", "quiet"] : ["within", "good"];
  }
  return cell.outcome.status === "inconclusive" ? ["undecided", "warn"] : ["broken", "bad"];
}

/**
 * A broken bound is worse than an undecided one, and then the larger error is.
 * @param {Cell} cell
 * @param {Bound} bound
 */
function weightOf(cell, bound) {
  const level = bound.mismatches === 0 ? 0 : cell.outcome.status === "inconclusive" ? 1 : 2;
  const measured = figureOf(bound.error || bound.steps);
  return 1000 * level + (Number.isFinite(measured) ? Math.log1p(measured) : 999);
}

/** @param {Cell[]} cells Of one row. @returns {BoundLine[]} */
function boundLines(cells) {
  /** @type {Map<string, Measure[]>} */
  const measures = new Map();
  const swept = cells.filter(isSwept);
  for (const cell of swept) {
    for (const output of cell.outcome.outputs ?? []) {
      const sweep = output.sweep === undefined ? undefined : report.sweeps[output.sweep];
      sweep?.bounds.forEach((bound) => {
        const key = `${output.name}\n${describeBound(bound)}`;
        const others = measures.get(key) ?? [];
        others.push({ cell, output, sweep, bound, weight: weightOf(cell, bound) });
        measures.set(key, others);
      });
    }
  }
  return [...measures.values()].map((all) => {
    const ends =
      new Set([all[0], all[all.length - 1]].map(({ cell }) => report.columns[cell.column]));
    return {
      ...all.reduce((worst, one) => (one.weight >= worst.weight ? one : worst)),
      held: all.length,
      broken: all.filter(({ bound }) => bound.mismatches > 0).length,
      releases: all.length < swept.length ? [...ends].join("..") : "",
    };
  });
}

const signOffTitles = ["Function", "Verdict", "#Measured", "Documented bound", "Share", "#Inputs",
  "Worst on"];

/** @param {BoundLine} line @param {() => void} choose @param {boolean} namesSetting */
function signOffRow(line, choose, namesSetting) {
  const { cell, output, sweep, bound } = line;
  const [standing, tone] = standingOf(line);
  const share = shareOf(bound);
  const bar = html("i", tone);
  bar.style.width = `${100 * Math.min(share, 1)}%`;
  const hasOthers = (cell.outcome.outputs ?? []).length > 1;
  const wrong = ` ${grouped(bound.mismatches)} wrong` +
    (line.held > 1 ? `; ${line.broken} of ${line.held} releases` : "");
  return tableRow(signOffTitles, [
    [button(cell.row.name + (hasOthers ? ` ${output.name}` : ""), choose,
      { class: "link", title: "Plot it" }),
    " ", namesSetting && html("small", "faint", cell.row.setting.text)],
    [badge(standing, tone), " ", bound.mismatches > 0 && html("small", "faint", wrong)],
    measuredIn(bound) + (cell.outcome.isApproximated ? " ~" : ""),
    [describeBound(bound), " ", line.releases && html("small", "faint", `on ${line.releases}`)],
    !Number.isNaN(share) && html("div", { class: "share", role: "img",
      "aria-label": `${Math.round(100 * share)}% of the bound` }, bar),
    (sweep.isComplete ? "all " : "") + grouped(bound.inputs),
    html("a", { href: linkTo(cell) }, report.columns[cell.column]),
  ]);
}

function accuracySection() {
  const swept = rows.filter((row) => row.cells.some(isSwept));
  if (swept.length === 0) {
    return undefined;
  }
  const plots = html("div", { id: "plots" });
  const show = (/** @type {BoundLine} */ { cell, output }) => plots.replaceChildren(
    html("h3", {}, html("a", { href: linkTo(cell) }, cell.row.name),
      html("small", "faint", ` ${cell.row.setting.text} `),
      cell.row.setting.isEmulated && emulatedTag()),
    accuracyPlots(cell, output.name));
  const choose = (/** @type {BoundLine} */ line) => {
    show(line);
    plots.scrollIntoView({ block: "nearest" });
  };
  const body = html("tbody");
  const namesSetting = swept.some((row) => row.setting !== swept[0].setting);
  const pager = new Pager(body, (/** @type {BoundLine} */ line) =>
    signOffRow(line, () => choose(line), namesSetting), 12);
  const count = html("span", { class: "faint", role: "status" });
  const search = searchBox("Search functions", () => narrow());
  const release = menu("Release", [["", "The worst of all releases"],
    ...report.columns.map((name, column) => [String(column), name])], () => measure());
  release.hidden = report.columns.length < 2;

  /** @type {BoundLine[]} */
  let lines = [];
  const narrow = () => {
    const matches = matcherFor(search.value);
    const fits = (/** @type {Row} */ row) =>
      matches(`${row.name} ${row.setting.text}`.toLowerCase());
    const shown = lines.filter((line) => fits(line.cell.row));
    const standings = shown.map((line) => standingOf(line)[0]);
    const unmeasured = swept.filter((row) => release.value && !isSwept(row.cells[+release.value]));
    unmeasured.filter(fits).forEach(() => standings.push("not measured"));
    count.textContent = [...new Set(standings)].map((standing) =>
      `${grouped(standings.filter((one) => one === standing).length)} ${standing}`).join(", ");
    pager.show(shown);
    if (shown.length > 0) {
      show(shown[0]);
    } else {
      plots.replaceChildren();
    }
  };
  const measure = () => {
    const urgency = (/** @type {BoundLine} */ line) =>
      Math.floor(line.weight / 1000) * 2 + Math.min(1, shareOf(line.bound) || 0) -
      Number(standingOf(line)[1] === "quiet");
    lines = swept.flatMap((row) => boundLines(cellsOn(row, release.value)))
      .map((line) => ({ line, order: urgency(line) }))
      .sort((one, other) => other.order - one.order).map(({ line }) => line);
    narrow();
  };
  measure();
  return section("accuracy", "Accuracy", html("div", "controls", search, release, count), plots,
    html("div", "table", html("table", { id: "sign-off" }, tableHead(signOffTitles), body)),
    pager.more,
    html("p", "caption", "Bounds are those in each case's table. They count from the correctly " +
      "rounded value. From the exact value an error is about ½ ULP larger. A wrong " +
      "special value breaks any bound. ~ An approximate instruction was emulated, so a GPU's " +
      "figure may differ."));
}
