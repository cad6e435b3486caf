// A sweep's error by input and by release.

/** Beyond this exponent, binades come in groups. */
const finestBinade = 160;
const binadeGroup = 32;

/** @param {string} text */
function figureOf(text) {
  return text === "inf" ? Infinity : Number(text);
}

/** @param {Cell | undefined} cell @param {string} name */
function sweptOutput(cell, name) {
  const output = cell?.outcome.outputs?.find((one) => one.name === name);
  return output?.sweep === undefined ? undefined : { output, sweep: report.sweeps[output.sweep] };
}

/**
 * The widest of its bounds if all are plain numbers of ULPs, and else NaN.
 * @param {Output} output
 */
function plainLimit(output) {
  const { bounds } = report.sweeps[output.sweep ?? 0];
  return Math.max(...bounds.map(({ kind, limit }) => (kind === "ulp" ? limit ?? NaN : NaN)));
}

/** @param {Sweep} sweep @returns {Point[]} */
function binadeSteps({ binades }) {
  let end = NaN;
  return binades.flatMap(([x, error], at) => {
    const startsAnew = x !== end;
    const width = x >= finestBinade || x < -finestBinade ? binadeGroup : 1;
    end = Math.min(x + width, binades[at + 1]?.[0] ?? Infinity);
    // A float's largest value stands for an error that is infinite or NaN.
    const y = error >= 1e38 ? Infinity : error;
    return [{ x, y, startsAnew }, { x: end, y }];
  });
}

/** @param {Cell} cell @param {Output} output @param {Sweep} sweep */
function errorByInput(cell, output, sweep) {
  const points = binadeSteps(sweep);
  if (points.length === 0) {
    return false;
  }
  const [from, to] = [points[0].x, points[points.length - 1].x];
  /** @type {Series[]} */
  const all = [{ name: report.columns[cell.column], style: "main", points }];
  const earlier = cell.row.cells.slice(0, cell.column).reverse().find((other) =>
    ![undefined, output.digest].includes(sweptOutput(other, output.name)?.output.digest));
  const before = sweptOutput(earlier, output.name);
  if (earlier && before) {
    all.push({ name: `${report.columns[earlier.column]} (other bits)`, style: "before",
      points: binadeSteps(before.sweep).filter(({ x }) => x >= from && x <= to) });
  }
  const limit = plainLimit(output);
  if (Number.isFinite(limit)) {
    // A function that rounds in one direction is right when it is up to a whole ULP off.
    const isDirected = Number(output.steps) <= limit && Number(output.exact) > limit + 0.51;
    const y = limit + (isDirected ? 1 : 0.5);
    all.push({ name: `bound of ${limit} ulp + ${isDirected ? "1" : "½"} for rounding`,
      style: "limit", points: [{ x: from, y }, { x: to, y }] });
  }
  const raised = (/** @type {number} */ power) =>
    String(power).replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)] ?? "⁻");
  return plot("Largest error by input, in ULPs from the exact value", {
    from, to, title: "magnitude of the first float operand",
    ticks: roundTicks(from, to, 7, 1).map((power) => [power, "2" + raised(power)]),
  }, all);
}

/** @param {Row} row @param {string} name */
function errorByRelease(row, name) {
  const swept = row.cells.flatMap((cell) => {
    const output = sweptOutput(cell, name)?.output;
    return output ? [{ x: cell.column, output }] : [];
  });
  if (swept.length < 2) {
    return false;
  }
  /** @param {(output: Output) => string} figure @returns {Point[]} */
  const pointsOf = (figure) => swept.map(({ x, output }, at) => ({
    x, y: figureOf(figure(output)), title: `${report.columns[x]}: ${figure(output)}`,
    startsAnew: swept[at - 1]?.x !== x - 1,
  }));
  const limits = swept.flatMap(({ x, output }, at) => {
    const y = plainLimit(output);
    const startsAnew = swept[at - 1]?.x !== x - 1;
    return Number.isFinite(y) ? [{ x: x - 0.5, y, startsAnew }, { x: x + 0.5, y }] : [];
  });
  /** @type {Series[]} */
  const all = [{ name: "from the rounded value", style: "steps", hasDots: true,
    points: pointsOf((output) => output.steps) }];
  if (swept.every(({ output }) => output.exact !== undefined)) {
    all.unshift({ name: "from the exact value", style: "main", hasDots: true,
      points: pointsOf((output) => output.exact ?? "") });
  }
  if (limits.length > 0) {
    all.push({ name: "its bound", style: "limit", points: limits });
  }
  return plot("Largest error by release, in ULPs", namedAxis(report.columns, "CUDA release"), all);
}

/** @param {Cell} cell @param {string} name */
function accuracyPlots(cell, name) {
  const swept = sweptOutput(cell, name);
  return html("div", "plots", swept && errorByInput(cell, swept.output, swept.sweep),
    errorByRelease(cell.row, name));
}

/** @param {Sweep} sweep */
function sweepTables(sweep) {
  const mono = (/** @type {string} */ text) => html("code", {}, text);
  return [
    table(["Bound", "#Inputs", "#Wrong", "#Largest error"], sweep.bounds.map((bound) =>
      [describeBound(bound), grouped(bound.inputs), grouped(bound.mismatches), measuredIn(bound)])),
    sweep.worst.length > 0 && table([sweep.operands.join(", "), "Got", "Want", "#ULPs", "#Exact"],
      sweep.worst.map((specimen) => specimen.map((text, at) => (at < 3 ? mono(text) : text)))),
    table(["#ULPs off", "#Results"],
      sweep.histogram.map(([steps, count]) => [steps, grouped(count)])),
  ];
}
