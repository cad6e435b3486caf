// What exactly was tested.

/** @param {string} path @param {string} hash */
function fileWithHash(path, hash) {
  return html("div", { class: "hashed", title: path },
    html("code", "faint", hash || "no hash was stored"), " ", html("code", {}, baseName(path)));
}

/** @param {Driver} driver */
function driverRow(driver) {
  return [driver.name, [driver.isEmulated && emulatedTag(), ` ${driver.text}`],
    [fileWithHash(driver.file, driver.hash),
      driver.jitFile && fileWithHash(driver.jitFile, driver.jitHash)]];
}

/** @param {string} title @param {string[]} titles @param {(Part | Part[])[][]} lines */
function foldedTable(title, titles, lines) {
  const body = html("tbody");
  const pager =
    new Pager(body, (/** @type {(Part | Part[])[]} */ line) => tableRow(titles, line), 50);
  pager.show(lines);
  return lines.length > 0 && html("details", { open: lines.length <= 3 },
    html("summary", {}, html("h3", {}, title), html("span", "faint", ` ${grouped(lines.length)}`)),
    html("div", "table", html("table", {}, tableHead(titles), body)), pager.more);
}

/** A link to each case that passes with low coverage, and how much of it ran. */
function thinRows() {
  const thin = new Map(rows.flatMap((row) => row.cells.flat())
    .filter(({ outcome }) => outcome.status === "pass" && outcome.isThinlyCovered)
    .map((cell) => [cell.row.name, cell]));
  return report.setup.thinCases.flatMap((name) => {
    const cell = thin.get(name);
    return cell ? [[html("a", { href: linkTo(cell) }, name), cell.outcome.coverage ?? ""]] : [];
  });
}

function setupSection() {
  const { setup } = report;
  const seeded = new Map(rows.flatMap((row) => {
    const seeds = row.cells.find((cell) => cell?.outcome.seeds)?.outcome.seeds;
    return seeds ? [[row.name, seeds.join(", ")]] : [];
  }));
  const baselineTime = setup.baselineStarted && `, started ${readableTime(setup.baselineStarted)}`;
  return section("tested", "What was tested",
    facts([["started", readableTime(thisRun.started)], ["kerndiff", setup.kerndiff],
      ["baseline", setup.baseline + baselineTime], ["shard", setup.shard],
      ...setup.plan.filter(([part]) => !["kerndiff", "toolkits", "drivers"].includes(part))]),
    foldedTable("Drivers", ["Driver", "Device and versions", "XXH3-128 and library"],
      setup.drivers.map(driverRow)),
    foldedTable("Toolkits", ["Release", "Origin", "XXH3-128 of each library that was loaded"],
      setup.toolkits.map(({ version, origin, files }) =>
        [version, origin, files.map((file) => fileWithHash(...file))])),
    foldedTable("Passes with low coverage", ["Case", "Coverage"], thinRows()),
    foldedTable("Seeded cases", ["Case", "Seed of each argument"], [...seeded]),
    foldedTable("Reasons for skips", ["#Results", "Reason"],
      [...setup.skips].sort((one, other) => other[1] - one[1])
        .map(([reason, count]) => [grouped(count), reason])));
}
