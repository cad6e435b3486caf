// The panel for one result. The page's address says which is open.

/** @param {Element} shown */
function copyButton(shown) {
  const element = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(shown.textContent ?? "");
      element.textContent = "Copied";
    } catch {
      // A page that is served without TLS has no clipboard.
      getSelection()?.selectAllChildren(shown);
      element.textContent = "Press Ctrl-C";
    }
  });
  return element;
}

/** @param {Cell} cell @param {number | undefined} position */
function commandOf(cell, position) {
  if (position === undefined) {
    return false;
  }
  const own = [cell.row.name, report.columns[cell.column]];
  const text = report.commands[position]
    .map((word) => (typeof word === "number" ? own[word] : word)).join(" ");
  const code = html("code", {}, text);
  return html("div", "command", code, copyButton(code));
}

/** @param {Change} change @returns {[string, Part[]]} */
function changeFact(change) {
  const from = change.isAgainstBaseline ? `the baseline (${change.from})` : change.from;
  return ["change", [
    html("b", change.isWorse ? "bad-text" : "", change.kind), ` since ${from}`,
    ["drifted", "fixed"].includes(change.kind) && change.reason && `: ${change.reason}`,
    change.costs && html("div", {}, html("code", {}, change.costs)),
    ...change.before.map((message) => html("div", {}, html("code", {}, `before: ${message}`))),
    ...change.after.map((message) => html("div", {}, html("code", {}, `after: ${message}`)))]];
}

/** @param {Diagnostic[]} diagnostics */
function diagnosticsList(diagnostics) {
  return html("ul", "diagnostics", diagnostics.map((one) => {
    const place = one.line > 0 ? `${baseName(one.file) || "PTX"}:${one.line}` : baseName(one.file);
    const notes = [place, one.tool, one.code, one.count > 1 && counted(one.count, "time")];
    return html("li", {}, badge(one.severity, one.severity === "error" ? "bad" : "warn"),
      html("small", "faint", ` ${notes.filter(Boolean).join(" · ")}`),
      html("code", {}, one.message));
  }));
}

/** @param {Output[]} outputs */
function outputsTable(outputs) {
  return table(["Output", "Rule", "#Checked", "#Wrong", "#ULPs", "#Exact", "Digest"],
    outputs.map((one) => [`${one.name} (${one.type})`, one.rule, grouped(one.checked),
      grouped(one.mismatches), one.steps, one.exact ?? "",
      html("code", { class: "faint", title: one.digest }, one.digest.slice(0, 12))]));
}

/** @param {Cell} cell @param {Output} output */
function sweepParts(cell, output) {
  const sweep = sweptOutput(cell, output.name)?.sweep;
  return sweep ? [
    html("h3", {}, `Accuracy of ${output.name}`),
    output.drift && html("p", {}, `${output.drift}.`),
    accuracyPlots(cell, output.name),
    folded([html("h3", {}, "Bounds, worst inputs and histogram")], () => sweepTables(sweep)),
  ] : [];
}

/** @param {Cell} cell */
function releaseLinks(cell) {
  const links = cell.row.cells.flatMap((other) => [html("a", {
    href: linkTo(other), class: `sign ${other.mark.tone}`, tabindex: -1,
    "aria-current": other === cell && "true", title: describe(other), "aria-label": describe(other),
  }, other.mark.sign)]);
  return links.length > 1 &&
    html("div", "releases", links, html("small", "faint", "← → other releases"));
}

/** @param {Cell} cell */
function resultBody(cell) {
  const { outcome } = cell;
  /** @type {[string, Part][]} */
  const evidence = (outcome.facts ?? []).map(([label, text, tone]) =>
    [label, html("code", tone && `${tone}-text`, text)]);
  const outputs = outcome.outputs ?? [];
  const isErrorTold = outcome.diagnostics !== undefined && cell.mark.tone === "bad";
  return html("div", "result-body",
    outcome.reason && html("p", "reason", outcome.reason),
    outcome.status === "missing" &&
      html("p", "reason", "The baseline has this result, and this run does not."),
    facts([
      ["known", outcome.known],
      ["stale", outcome.stale && `${outcome.stale} expects another ending`],
      ...changesOf(outcome).map(changeFact), ...evidence,
      ["error", !isErrorTold && outcome.error && html("code", {}, outcome.error)],
      ["repeat", commandOf(cell, outcome.repeat)], ["replay", commandOf(cell, outcome.replay)]]),
    outcome.diagnostics && [html("h3", {}, "Diagnostics"), diagnosticsList(outcome.diagnostics)],
    outputs.length > 0 && outputsTable(outputs),
    outputs.flatMap((output) => sweepParts(cell, output)),
    costParts(cell),
    filesOf(cell),
    html("h3", {}, "Record"),
    facts([
      ["status", outcome.status], ["verified", outcome.verified ?? "nothing"],
      ["reference", outcome.reference], ["coverage", outcome.coverage],
      ["device", cell.row.setting.device], ["depth", outcome.depth],
      ["same code as", outcome.sameCodeAs], ["seeds", outcome.seeds?.join(", ")],
      ["signature", outcome.signature], ["case hash", outcome.caseHash]]));
}

class ResultPanel {
  constructor() {
    /** @type {Cell | undefined} */
    this.cell = undefined;
    this.element = html("dialog", { id: "result", "aria-labelledby": "result-title" });
    this.element.addEventListener("close", () => {
      if (!this.element.open && this.wanted().has("case")) {
        history.replaceState(null, "", location.href.split("#")[0]);
      }
    });
    this.element.addEventListener("click", (event) => {
      if (event.target === this.element) {
        this.element.close();
      }
    });
    this.element.addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => this.follow());
  }

  wanted() {
    return new URLSearchParams(location.hash.slice(1));
  }

  follow() {
    if (!this.wanted().has("case")) {
      this.element.close();
      return;
    }
    const cell = (this.cell = findCell(this.wanted()));
    const title = html("h2", { id: "result-title" },
      cell ? [badge(cell.mark.text, cell.mark.tone), " ", cell.row.name] : "No such result");
    const page = html("div", { class: "result", tabindex: -1 },
      html("div", "result-head",
        html("div", "title", title, button("Close", () => this.element.close())),
        cell && html("p", {}, html("b", {}, `CUDA ${report.columns[cell.column]}`),
          ` · ${cell.row.setting.text} `, cell.row.setting.isEmulated && emulatedTag(), " · ",
          html("a", { href: linkTo(cell) }, "link to this result")),
        cell && releaseLinks(cell)),
      cell ? resultBody(cell)
        : html("p", "result-body",
          `This run has nothing for ${[...this.wanted().values()].join(", ")}.`));
    this.element.replaceChildren(page);
    if (!this.element.open) {
      this.element.showModal();
    }
    page.focus();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const scrollsItself = /** @type {Element} */ (event.target).closest("pre, .table");
    if (step && this.cell && !scrollsItself && !event.altKey && !event.metaKey && !event.shiftKey) {
      const cells = this.cell.row.cells.flat();
      const next = cells[cells.indexOf(this.cell) + step];
      event.preventDefault();
      if (next) {
        history.replaceState(null, "", linkTo(next));
        this.follow();
      }
    }
  }
}
