// How a result looks in little room. Each mark has a sign of its own, so none rests on colour.

/**
 * @typedef {object} Mark
 * @property {string} name
 * @property {string} sign
 * @property {string} text
 * @property {"bad" | "warn" | "accepted" | "changed" | "good" | "quiet"} tone
 * @property {number} rank The worst is 0.
 */

/** @type {[string, string, string, Mark["tone"]][]} */
const markTable = [
  ["error", "E", "error", "bad"],
  ["crash", "C", "crash", "bad"],
  ["timeout", "T", "timeout", "bad"],
  ["fail", "F", "fail", "bad"],
  ["flaky", "~", "flaky", "bad"],
  ["missing", "M", "missing", "bad"],
  ["worse", "W", "changed for the worse", "bad"],
  ["stale", "S", "stale known failure", "warn"],
  ["inconclusive", "?", "inconclusive", "warn"],
  ["known", "K", "known failure", "accepted"],
  ["baseline", "B", "as in the baseline", "accepted"],
  ["drifted", "≈", "pass with other bits", "changed"],
  ["reworded", "Δ", "pass with other messages", "changed"],
  ["costlier", "↑", "pass at a higher cost", "changed"],
  ["pass", "·", "pass", "good"],
  ["skip", "–", "skip", "quiet"],
  ["dropped", "m", "missing, but it checked nothing", "quiet"],
];

/** @type {Record<string, Mark>} */
const marks = Object.fromEntries(
  markTable.map(([name, sign, text, tone], rank) => [name, { name, sign, text, tone, rank }]));

/** @param {Outcome} outcome @param {Change[]} changes */
function markOf(outcome, changes) {
  const own = marks[outcome.mark];
  const isWorse = changes.some((change) => change.isWorse);
  if (own === marks.missing) {
    return isWorse ? own : marks.dropped;
  }
  if (isWorse && own.tone !== "bad") {
    return marks.worse;
  }
  if (own === marks.pass && changes.some((change) => change.kind === "drifted")) {
    return marks.drifted;
  }
  const isReworded = changes.some((change) => change.kind.endsWith("-changed"));
  if (own === marks.pass && isReworded) {
    return marks.reworded;
  }
  const isCostlier = changes.some((change) => change.kind === "costlier");
  return own === marks.pass && isCostlier ? marks.costlier : own;
}

/** @param {Mark} mark */
function sign(mark) {
  return html("span", { class: `sign ${mark.tone}`, "aria-hidden": "true" }, mark.sign);
}

/** @param {string} text @param {string} tone */
function badge(text, tone) {
  return html("span", `badge ${tone}`, text);
}

function emulatedTag() {
  return html("span", { class: "tag", title: "On the CPU, not on a GPU" }, "emulated");
}
