// What a result costs, and how that goes over the releases and the drivers.

/** @param {Cell | undefined} cell @param {number} measure NaN if it was not measured. */
function costOf(cell, measure) {
  return parseFloat(cell?.costs.split(" ")[measure] ?? "");
}

/**
 * The cells that differ from this one only in their driver, oldest first.
 * @param {Cell} cell
 */
function acrossDrivers({ row, column }) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return rows
    .filter((other) => other.name === row.name && settingParts.every(([part]) =>
      part === "driver" || other.setting[part] === row.setting[part]))
    .sort((one, other) => compare(one.setting.driver, other.setting.driver))
    .flatMap((other) => other.cells[column] ?? []);
}

/**
 * @param {(Cell | undefined)[]} cells
 * @param {string[]} names
 * @param {string} noun
 * @param {number} measure
 */
function costPlot(cells, names, noun, measure) {
  const { label, unit } = report.measures[measure];
  const points = cells.map((cell, x) => ({ x, y: costOf(cell, measure) }))
    .filter(({ y }) => !Number.isNaN(y))
    .map(({ x, y }) => ({ x, y, title: `${names[x]}: ${y} ${unit}` }));
  const title = `${label}${unit && ` in ${unit}`}, by ${noun}`;
  return points.length > 1 && plot(title, namedAxis(names, noun),
    [{ name: label, style: "main", hasDots: true, points }],
    points.every(({ y }) => Number.isInteger(y)));
}

/** @param {Cell} cell */
function costParts(cell) {
  const words = cell.costs.split(" ");
  const measured = report.measures.map((measure, at) => ({ ...measure, at }))
    .filter(({ at }) => words[at]);
  if (measured.length === 0) {
    return false;
  }
  const drivers = acrossDrivers(cell);
  const plots = html("div", { class: "plots", id: "cost-plots" });
  const draw = () => {
    const measure = Number(choice.value);
    plots.replaceChildren();
    fill(plots, {}, [
      costPlot(report.columns.map((_, at) => cell.row.cells[at]), report.columns, "release",
        measure),
      costPlot(drivers, drivers.map((one) => one.row.setting.driver), "driver", measure)]);
  };
  const choice = menu("Cost to plot", measured.map(({ at, label }) => [String(at), label]), draw);
  // It opens on a cost that has changed.
  const changed = measured.find(({ label }) =>
    changesOf(cell.outcome).some((change) => change.costs.startsWith(label)));
  choice.value = String((changed ?? measured[0]).at);
  draw();
  /** @type {[string, Part][]} */
  const figures = measured.map(({ label, unit, at }) =>
    [label, `${grouped(Number(words[at]))} ${unit}`]);
  const [ptx, code] = words.slice(-2).map((digest) => digest && html("code", {}, digest));
  return [html("h3", {}, "Costs"),
    facts([...figures, ["PTX digest", ptx], ["code digest", code]]),
    (cell.row.cells.flat().length > 1 || drivers.length > 1) && html("div", {}, choice, plots)];
}

function otherCodeSection() {
  const { otherCode } = report.setup;
  return otherCode.length > 0 && section("other-code", "Same PTX, other machine code",
    html("p", "caption", "Only a GPU can check such code. " +
      "With --changed-since, a run launches just the cases whose code has changed."),
    html("ul", {}, otherCode.map((line) => html("li", {}, line))));
}
