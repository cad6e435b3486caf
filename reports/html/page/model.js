// The report as rows of cells, and the links to them.

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {Setting} setting
 * @property {Cell[]} cells By column, with holes.
 * @property {number} rank Its worst mark's.
 * @property {string} [words] What a search looks in.
 *
 * @typedef {object} Cell
 * @property {Row} row
 * @property {number} column
 * @property {Outcome} outcome
 * @property {Mark} mark
 * @property {string} costs
 */

/** @type {Report} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");
const thisRun = report.runs[report.runs.length - 1];

/** @param {Outcome} outcome */
function changesOf(outcome) {
  return (outcome.changes ?? []).map((position) => report.changes[position]);
}

const outcomeMarks = report.outcomes.map((outcome) => markOf(outcome, changesOf(outcome)));

/** @type {Map<Mark, number>} */
const markCounts = new Map();

const rows = report.rows.map(([name, setting, numbers]) => {
  /** @type {Row} */
  const row = { name, setting: report.settings[setting], cells: [], rank: Infinity };
  for (let at = 0; at < numbers.length; at += 3) {
    const [column, outcome] = [numbers[at], report.outcomes[numbers[at + 1]]];
    const mark = outcomeMarks[numbers[at + 1]];
    row.cells[column] ??= { row, column, outcome, mark, costs: report.costs[numbers[at + 2]] };
    row.rank = Math.min(row.rank, mark.rank);
    markCounts.set(mark, (markCounts.get(mark) ?? 0) + 1);
  }
  return row;
});

/** @param {Row} row @param {string} column A menu's value, which is empty for all. */
function cellsOn(row, column) {
  return column ? row.cells.slice(Number(column), Number(column) + 1) : row.cells;
}

/** @param {Topic} topic */
function cellsOf(topic) {
  return Array.from({ length: topic.places.length / 2 }, (_, at) =>
    rows[topic.places[2 * at]].cells[topic.places[2 * at + 1]]);
}

/**
 * It names the result's key, so it holds in the next night's page too.
 * @param {Cell} cell
 */
function linkTo(cell) {
  const { name, setting } = cell.row;
  const key = { case: name, toolkit: report.columns[cell.column], on: setting.text };
  return "#" + new URLSearchParams(key).toString().replace(/%2[FC]/g, decodeURIComponent);
}

/**
 * A link without a toolkit or setting takes the worst that fits.
 * @param {URLSearchParams} key
 */
function findCell(key) {
  const [name, toolkit, setting] = ["case", "toolkit", "on"].map((part) => key.get(part));
  const fitting = rows
    .filter((row) => row.name === name && (setting === null || row.setting.text === setting))
    .flatMap((row) => row.cells)
    .filter((cell) => toolkit === null || report.columns[cell.column] === toolkit);
  return worstOf(fitting);
}

/** @param {Cell[]} cells @returns {Cell | undefined} The newest of the worst. */
function worstOf(cells) {
  return cells.reduce((worst, cell) => (cell.mark.rank <= worst.mark.rank ? cell : worst),
    /** @type {Cell} */ (cells.find(Boolean)));
}

/** @param {Cell} cell */
function describe(cell) {
  const { reason } = cell.outcome;
  return `${cell.row.name} on ${report.columns[cell.column]}: ${cell.mark.text}` +
    (reason ? `: ${reason}` : "");
}

/**
 * A test for lower-case text that has all the words. A star is any text.
 * @param {string} query
 */
function matcherFor(query) {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean).map((term) => term.split("*"));
  return (/** @type {string} */ text) => terms.every((pieces) => {
    let from = 0;
    return pieces.every((piece) => {
      const found = text.indexOf(piece, from);
      from = found + piece.length;
      return found >= 0;
    });
  });
}
