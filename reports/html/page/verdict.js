// The top of the page.

const verdictTones = { OK: "good", FAILED: "bad", ERROR: "bad" };

function themeButton() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const element = button("", () => setDark(root.dataset.theme !== "dark"), { id: "theme" });
  const setDark = (/** @type {boolean} */ isDark) => {
    root.dataset.theme = isDark ? "dark" : "light";
    element.textContent = isDark ? "Light" : "Dark";
    element.ariaLabel = `${element.textContent} theme`;
  };
  system.addEventListener("change", () => setDark(system.matches));
  setDark(system.matches);
  return element;
}

/** @param {HTMLElement[]} sections */
function navigationBar(sections) {
  const links = sections.map((one) => html("a", { href: "#" + one.id }, one.ariaLabel));
  return html("nav", {}, html("a", { href: "#top", class: "brand" }, "kerndiff"),
    html("div", "links", links), themeButton());
}

function describeScope() {
  const { columns, setup } = report;
  const range = columns.length > 2 ? `${columns[0]} to ${columns.at(-1)}` : columns.join(" and ");
  return [
    counted(thisRun.results, "result"),
    counted(new Set(rows.map((row) => row.name)).size, "case"),
    columns.length > 0 &&
      `CUDA ${range}${columns.length > 2 ? ` (${columns.length} releases)` : ""}`,
    ...setup.drivers.filter((driver) => !driver.isEmulated).map((driver) => driver.device),
    setup.shard && `shard ${setup.shard}`,
    setup.baseline && `against ${setup.baseline}`,
    readableTime(thisRun.started),
  ].filter(Boolean).join(" · ");
}

function emulationNote() {
  const emulated = report.settings.filter((setting) => setting.isEmulated).length;
  return emulated > 0 && html("p", { class: "emulation", id: "emulation" }, emulatedTag(),
    emulated === report.settings.length
      ? " No GPU was used. NVIDIA's compilers are real, and their PTX ran on the CPU."
      : " Results with this tag ran on the CPU, not on a GPU.",
    report.setup.drivers.some((driver) => driver.onlyCompiled) &&
      " The drivers' own JIT compilers got that PTX, but their machine code was not run.");
}

function passesNote() {
  const { weakPasses, excusedPasses } = report.setup;
  const parts = [
    weakPasses > 0 && `${grouped(weakPasses)} against a weak reference (NVIDIA's own code)`,
    excusedPasses > 0 && `${grouped(excusedPasses)} excused by contraction or fast math`,
  ].filter(Boolean);
  return parts.length > 0 &&
    html("p", { class: "scope", id: "passes" }, `Of the passes: ${parts.join(", and ")}.`);
}

/** @param {(mark: Mark) => void} showMark */
function verdictHeader(showMark) {
  const tiles = Object.values(marks).filter((mark) => markCounts.has(mark)).map((mark) =>
    button([sign(mark), html("b", {}, grouped(markCounts.get(mark) ?? 0)), ` ${mark.text}`],
      () => showMark(mark), { class: "tile", "data-mark": mark.name }));
  const { missingShards } = report.setup;
  return html("header", { id: "top", class: verdictTones[thisRun.verdict] },
    html("h1", {}, html("span", "word", thisRun.verdict), " ", thisRun.reason),
    html("p", "scope", describeScope()),
    missingShards.length > 0 && html("p", "lost", `Missing shards: ${missingShards.join(", ")}`),
    html("div", "tiles", tiles),
    passesNote(),
    emulationNote());
}
