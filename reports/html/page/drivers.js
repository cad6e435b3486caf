// Toolkits against drivers, with the count of each mark.

/**
 * @typedef {object} DriverLine
 * @property {Setting} setting One of those with this driver and device.
 * @property {Map<Mark, number>[]} counts By column.
 */

function driverLines() {
  /** @type {Map<string, DriverLine>} */
  const lines = new Map();
  for (const { setting, cells } of rows) {
    const name = `${setting.device} ${setting.driver}`;
    const line = lines.get(name) ?? { setting, counts: report.columns.map(() => new Map()) };
    lines.set(name, line);
    cells.forEach(({ column, mark }) =>
      line.counts[column].set(mark, (line.counts[column].get(mark) ?? 0) + 1));
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...lines].sort(([one], [other]) => compare(one, other)).map(([, line]) => line);
}

/** @param {(column: number, setting: Setting) => void} show */
function driversSection(show) {
  const lines = driverLines();
  /** @param {DriverLine} line @param {number} column */
  const countsOf = ({ setting, counts }, column) => {
    const parts = [...counts[column]].sort(([one], [other]) => one.rank - other.rank)
      .map(([mark, count]) =>
        html("span", { title: `${grouped(count)} ${mark.text}` }, sign(mark), grouped(count)));
    const label = parts.map((part) => part.title).join(", ");
    return parts.length > 0 &&
      button(parts, () => show(column, setting), { class: "link counts", "aria-label": label });
  };
  return lines.length > 1 && section("drivers", "Toolkits and drivers",
    table(["Driver", ...report.columns], lines.map((line) => [
      [`${line.setting.driver} `,
        line.setting.isEmulated ? emulatedTag() : html("small", "faint", line.setting.device)],
      ...report.columns.map((_, column) => countsOf(line, column))])));
}
