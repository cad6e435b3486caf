// Line plots of figures that start at zero.

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {"main" | "steps" | "before" | "limit" | "bad" | "warn" | "accepted"} style
 * @property {Point[]} points
 * @property {boolean} [hasDots]
 *
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y Infinity or NaN is drawn as a cross above the plot.
 * @property {boolean} [startsAnew] Whether no line leads to it.
 * @property {string} [title]
 *
 * @typedef {object} Axis
 * @property {number} from
 * @property {number} to
 * @property {[number, string][]} ticks
 * @property {string} title
 */

const plotBox = { width: 480, height: 200, left: 48, right: 30, top: 14, bottom: 40 };

/**
 * Round numbers, about `count` of them.
 * @param {number} from
 * @param {number} to
 * @param {number} count
 */
function roundTicks(from, to, count, leastStep = 0) {
  const rough = (to - from) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(leastStep, unit * ([1, 2, 5].find((one) => one * unit >= rough) ?? 10));
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, at) =>
    Number(((first + at) * step).toPrecision(6)));
}

/**
 * An axis with a place for each name.
 * @param {string[]} names
 * @param {string} title
 * @returns {Axis}
 */
function namedAxis(names, title) {
  const longest = names.reduce((most, name) => Math.max(most, name.length), 1);
  const stride = Math.ceil(names.length / Math.max(2, Math.floor(54 / (longest + 1))));
  /** @type {[number, string][]} */
  const ticks = names.map((name, at) => [at, name]);
  return { from: -0.5, to: names.length - 0.5, title,
    ticks: ticks.filter(([at]) => (names.length - 1 - at) % stride === 0) };
}

/**
 * Linear, or logarithmic where one figure would flatten the rest.
 * @param {number[]} values
 */
function verticalScale(values, isCount = false) {
  const most = values.reduce((one, other) => Math.max(one, other), 0) || 1;
  if (isCount || most <= 40) {
    const top = most * 1.08;
    return { isLogarithmic: false, ticks: roundTicks(0, top, 5, isCount ? 1 : 0),
      share: (/** @type {number} */ value) => value / top };
  }
  const powers = roundTicks(0, Math.log10(most), 4, 1).map((power) => 10 ** power);
  return { isLogarithmic: true, ticks: most < 1e8 ? [0, ...powers] : powers,
    share: (/** @type {number} */ value) => Math.log1p(value) / Math.log1p(most) / 1.04 };
}

/** @param {Series} series @param {(x: number) => number} toX @param {(y: number) => number} toY */
function drawSeries(series, toX, toY) {
  let path = "";
  let isBroken = true;
  const dots = series.points.map(({ x, y, startsAnew, title }) => {
    const tip = title && svg("title", {}, title);
    if (!Number.isFinite(y)) {
      isBroken = true;
      return svg("text", { x: toX(x), y: plotBox.top - 3, class: "beyond" }, "×", tip);
    }
    path += `${isBroken || startsAnew ? "M" : "L"}${toX(x).toFixed(1)} ${toY(y).toFixed(1)}`;
    isBroken = false;
    return series.hasDots && svg("circle", { cx: toX(x), cy: toY(y), r: 3 }, tip);
  });
  return svg("g", { class: `series ${series.style}-line` }, svg("path", { d: path }), dots);
}

/** @param {string} title @param {Axis} axis @param {Series[]} all */
function plot(title, axis, all, isCount = false) {
  const { width, height, left, right, top, bottom } = plotBox;
  const values = all.flatMap((series) => series.points.map((point) => point.y));
  const scale = verticalScale(values.filter(Number.isFinite), isCount);
  const toX = (/** @type {number} */ x) =>
    left + (width - left - right) * (x - axis.from) / (axis.to - axis.from);
  const toY = (/** @type {number} */ y) =>
    height - bottom - (height - top - bottom) * scale.share(y);
  const spell = (/** @type {number} */ tick) =>
    tick >= 1e6 ? tick.toExponential().replace("+", "") : String(tick);
  const picture = svg("svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
    scale.ticks.flatMap((tick) => [
      svg("line", { x1: left, x2: width - right, y1: toY(tick), y2: toY(tick) }),
      svg("text", { x: left - 6, y: toY(tick) + 4, class: "value" }, spell(tick))]),
    axis.ticks.flatMap(([x, text]) => [
      svg("line", { x1: toX(x), x2: toX(x), y1: height - bottom, y2: height - bottom + 4 }),
      svg("text", { x: toX(x), y: height - bottom + 17 }, text)]),
    svg("text", { x: (left + width - right) / 2, y: height - 4 }, axis.title),
    [...all].reverse().map((series) => drawSeries(series, toX, toY)));
  const keys = all.map((series) => html("li", {},
    svg("svg", { viewBox: "0 0 24 8", class: `key series ${series.style}-line` },
      svg("path", { d: "M0 4H24" })), series.name));
  return html("figure", "plot",
    html("figcaption", {}, title, scale.isLogarithmic && html("span", "faint", " (log scale)")),
    picture,
    html("ul", "legend", keys,
      !values.every(Number.isFinite) && html("li", {}, "× infinite or NaN")));
}
