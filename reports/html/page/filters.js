// Which rows the heat map shows.

/** @type {[keyof Setting, string][]} */
const settingParts = [["arch", "archs"], ["route", "routes"], ["options", "option sets"],
  ["driver", "drivers"], ["device", "devices"]];

/** @param {Row} row */
function wordsOf(row) {
  row.words ??= [row.name, row.setting.text, ...new Set(row.cells.flatMap(({ outcome }) =>
    [outcome.reason ?? "", outcome.known ?? "", outcome.error ?? ""]))].join(" ").toLowerCase();
  return row.words;
}

/** @param {string} choice @returns {(cell: Cell) => boolean} */
function cellTest(choice) {
  const [kind, name] = choice.split(":");
  switch (kind) {
    case "red": return (cell) => cell.mark.tone === "bad";
    case "changed": return (cell) => cell.outcome.changes !== undefined;
    case "mark": return (cell) => cell.mark.name === name;
    case "change": return (cell) => changesOf(cell.outcome).some((one) => one.kind === name);
    default: return () => true;
  }
}

class Filters {
  /** @param {(rows: Row[]) => void} show */
  constructor(show) {
    this.show = show;
    const apply = () => this.apply();
    /** @type {Set<Row> | null} */
    this.topicRows = null;
    this.search = searchBox("Search cases and messages ( / )", apply);
    this.search.id = "search";
    this.kind = menu("Results to show", [
      ["all", "All results"], ["red", "What fails the run"], ["changed", "Any change"],
      ...Object.values(marks).filter((mark) => markCounts.has(mark))
        .map((mark) => [`mark:${mark.name}`, `Result: ${mark.text}`]),
      ...[...new Set(report.changes.map((change) => change.kind))]
        .map((kind) => [`change:${kind}`, `Change: ${kind}`]),
    ], apply);
    this.toolkit = menu("Toolkit", [["", "On any toolkit"],
      ...report.columns.map((name, column) => [String(column), `On ${name}`])], apply);
    this.toolkit.hidden = report.columns.length < 2;
    this.parts = settingParts.map(([part, plural]) => {
      const values = [...new Set(report.settings.map((setting) => String(setting[part])))]
        .sort(new Intl.Collator("en", { numeric: true }).compare);
      const choices = [["", `All ${plural}`], ...values.map((one) => [one, one])];
      const element = menu(plural, choices, apply);
      element.hidden = values.length < 2;
      return { part, element };
    });
    this.order = menu("Order", [["worst", "Worst first"], ["name", "By name"]], apply);
    this.clear = button("Clear", () => {
      this.reset();
      this.apply();
      this.search.focus();
    }, { id: "clear" });
    this.count = html("span", { class: "faint", role: "status", id: "count" });
    this.element = html("div", "controls", this.search, this.kind, this.toolkit,
      this.parts.map((one) => one.element), this.order, this.clear, this.count);
  }

  reset() {
    this.topicRows = null;
    this.search.value = "";
    for (const element of [this.kind, this.toolkit, ...this.parts.map((one) => one.element)]) {
      element.selectedIndex = 0;
    }
  }

  /** @param {Mark} mark */
  showMark(mark) {
    this.reset();
    this.kind.value = `mark:${mark.name}`;
    this.apply();
  }

  /** @param {number} column @param {Setting} setting Its driver and device count. */
  showPair(column, setting) {
    this.reset();
    this.toolkit.value = String(column);
    for (const { part, element } of this.parts) {
      element.value = ["driver", "device"].includes(part) ? String(setting[part]) : "";
    }
    this.apply();
  }

  /** @param {Topic} topic */
  showTopic(topic) {
    this.reset();
    this.topicRows = new Set(cellsOf(topic).map((cell) => cell.row));
    this.apply();
  }

  apply() {
    const matches = matcherFor(this.search.value);
    const isWanted = cellTest(this.kind.value);
    const [query, column] = [this.search.value, this.toolkit.value];
    const settings = new Set(report.settings.filter((setting) =>
      this.parts.every(({ part, element }) => ["", setting[part]].includes(element.value))));
    const shown = rows.filter((row) =>
      (this.topicRows?.has(row) ?? true) && settings.has(row.setting) &&
      cellsOn(row, column).some(isWanted) &&
      (!query || matches(wordsOf(row))));
    if (this.order.value === "worst") {
      shown.sort((one, other) => one.rank - other.rank);
    }
    this.clear.hidden = shown.length === rows.length;
    this.count.textContent = (this.clear.hidden ? "" : `${grouped(shown.length)} of `) +
      counted(rows.length, "row") + (this.topicRows ? ", for one cause" : "");
    this.show(shown);
  }
}
