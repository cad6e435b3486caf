// The kept files of a result.

const fileTitles = { diff: "PTX diff", source: "Source", log: "Compiler log", ptx: "PTX" };
/** @type {Record<string, string | undefined>} */
const diffClasses = { "+": "added", "-": "removed", "@": "hunk" };

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {KeptFile} file @param {Outcome} outcome */
function linesNeverRun(file, outcome) {
  return new Set(Object.entries(outcome.linesNeverRun ?? {})
    .filter(([name]) => file.kind === "source" && baseName(name) === baseName(file.name))
    .flatMap(([, lines]) => lines));
}

/** @param {KeptFile} file @param {string[]} lines @param {Outcome} outcome */
function listing(file, lines, outcome) {
  const missed = linesNeverRun(file, outcome);
  const blamed = new Set((outcome.diagnostics ?? [])
    .filter((one) => (one.file ? baseName(one.file) === baseName(file.name) : file.kind === "ptx"))
    .map((one) => one.line));
  // The numbers of the lines after a cut are not known.
  const cut = lines.findIndex((line) => /^\[\.\.\. \d+ bytes are left out/.test(line));
  const isNumbered = (/** @type {number} */ at) =>
    ["source", "ptx"].includes(file.kind) && (cut < 0 || at < cut);
  const parts = lines.map((line, at) => html("span", {
    class: file.kind === "diff" ? diffClasses[line[0]]
      : isNumbered(at) && (blamed.has(at + 1) ? "blamed" : missed.has(at + 1) && "never-ran"),
    "data-line": isNumbered(at) && at + 1,
  }, line + "\n"));
  return html("pre", { class: `listing ${file.kind}`, tabindex: 0 }, parts);
}

/** @param {Cell} cell */
function filesOf({ outcome, column }) {
  return (outcome.files ?? []).map((file) => {
    const about = file.kind === "diff"
      ? [badge(`− ${file.name} passes`, "good"), " ", badge(`+ ${report.columns[column]}`, "bad")]
      : [html("span", "faint", baseName(file.name))];
    const lines = file.text === undefined ? undefined : report.texts[file.text];
    const content = () => [
      lines ? listing(file, lines, outcome)
        : html("p", "faint", `Not shown: ${file.absent}.`),
      lines && linesNeverRun(file, outcome).size > 0 &&
        html("p", "caption", "The marked lines never ran."),
      file.kind !== "diff" && html("p", "caption", file.name)];
    const isOpen = lines !== undefined && ["diff", "source"].includes(file.kind);
    return folded([html("h3", {}, fileTitles[file.kind]), " ", ...about], content, isOpen);
  });
}
