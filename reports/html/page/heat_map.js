// Cases by toolkits. Only the rows in view exist as elements.

const rowHeight = 24;
const rowsInView = 24;
const spareRows = 6;
const mostRowsPrinted = 400;

const isPartlyEmulated = new Set(report.settings.map((setting) => setting.isEmulated)).size > 1;
const differingParts = settingParts.map(([part]) => part)
  .filter((part) => new Set(report.settings.map((setting) => setting[part])).size > 1);

/** @param {Row} row */
function rowHeader({ name, setting }) {
  const differing = new Set(differingParts.map((part) => setting[part]));
  differing.delete("default");
  return html("div", { class: "name", role: "rowheader", title: `${name} (${setting.text})` },
    html("span", "case", html("bdi", { dir: "ltr" }, name)),
    isPartlyEmulated && setting.isEmulated && emulatedTag(),
    html("small", "faint", [...differing].join(" ")));
}

class HeatMap {
  constructor() {
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Map<number, HTMLElement>} */
    this.drawn = new Map();
    this.cursor = { row: 0, column: 0 };
    this.isPrinting = false;
    const titles = report.columns.map((name) =>
      html("div", { role: "columnheader" }, html("span", {}, name)));
    this.head = html("div", { class: "map-head", role: "row", "aria-rowindex": 1 },
      html("div", { class: "name", role: "columnheader" }, "Case"), titles);
    this.body = html("div", { class: "map-body", role: "rowgroup" });
    this.element = html("div", {
      id: "map", class: titles.length > 9 && "dense", role: "grid", tabindex: 0,
      "aria-label": "Results by case and toolkit",
    }, this.head, this.body);
    this.element.style.setProperty("--columns", String(Math.max(titles.length, 1)));
    const letters = rows.reduce((most, row) => Math.max(most, row.name.length), 16);
    this.element.style.setProperty("--letters", String(letters + 7 * differingParts.length));
    this.element.style.setProperty("--row", `${rowHeight}px`);
    this.element.style.setProperty("--rows", String(rowsInView));
    this.caption = html("p", "caption");

    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.element.addEventListener("focus", () => this.markCursor());
    this.body.addEventListener("click", (event) => this.point(event));
    for (const moment of ["beforeprint", "afterprint"]) {
      addEventListener(moment, () => {
        this.isPrinting = moment === "beforeprint";
        this.show(this.rows);
      });
    }
  }

  /** @param {Row[]} shown */
  show(shown) {
    this.rows = shown;
    this.drawn.clear();
    this.body.replaceChildren();
    this.body.style.height = this.isPrinting ? "" : `${shown.length * rowHeight}px`;
    this.element.ariaRowCount = String(shown.length + 1);
    this.element.scrollTop = 0;
    this.cursor = { row: 0, column: worstOf(shown[0]?.cells ?? [])?.column ?? 0 };
    this.draw();
    const left = this.isPrinting ? shown.length - mostRowsPrinted : 0;
    this.caption.textContent = shown.length === 0 ? "No row fits."
      : left > 0 ? `${counted(left, "more row")} not printed.`
      : this.isPrinting ? "" : "Click a cell, or move with the arrow keys and press Enter.";
  }

  draw() {
    const top = Math.floor(this.element.scrollTop / rowHeight);
    const first = Math.max(0, top - spareRows);
    const end = Math.min(this.rows.length,
      this.isPrinting ? mostRowsPrinted : top + rowsInView + spareRows);
    for (const [position, element] of this.drawn) {
      if (position < first || position >= end) {
        element.remove();
        this.drawn.delete(position);
      }
    }
    for (let position = end - 1; position >= first; --position) {
      if (!this.drawn.has(position)) {
        const element = this.drawRow(position);
        this.body.insertBefore(element, this.drawn.get(position + 1) ?? null);
        this.drawn.set(position, element);
      }
    }
    if (document.activeElement === this.element) {
      this.markCursor();
    }
  }

  /** @param {number} position */
  drawRow(position) {
    const row = this.rows[position];
    const cells = report.columns.map((_, column) => {
      const cell = row.cells[column];
      return html("div", {
        role: "gridcell", id: `cell-${position}-${column}`, class: cell && `sign ${cell.mark.tone}`,
        title: cell && describe(cell), "aria-label": cell?.mark.text ?? "not run",
      }, cell?.mark.sign);
    });
    const element = html("div", { class: "map-row", role: "row", "aria-rowindex": position + 2 },
      rowHeader(row), cells);
    element.style.top = `${position * rowHeight}px`;
    return element;
  }

  /** @returns {Cell | undefined} */
  get current() {
    return this.rows[this.cursor.row]?.cells[this.cursor.column];
  }

  markCursor() {
    this.element.querySelector(".cursor")?.classList.remove("cursor");
    const element = this.drawn.get(this.cursor.row)?.children[this.cursor.column + 1];
    element?.classList.add("cursor");
    this.element.setAttribute("aria-activedescendant", element?.id ?? "");
    if (this.current) {
      this.caption.textContent = describe(this.current);
    }
    return element;
  }

  /** @param {number} row @param {number} column */
  moveTo(row, column) {
    const within = (/** @type {number} */ value, /** @type {number} */ size) =>
      Math.max(0, Math.min(value, size - 1));
    this.cursor =
      { row: within(row, this.rows.length), column: within(column, report.columns.length) };
    const top = this.cursor.row * rowHeight;
    const room = this.element.clientHeight - this.head.offsetHeight - rowHeight;
    this.element.scrollTop = Math.min(top, Math.max(this.element.scrollTop, top - room));
    this.draw();
    this.markCursor()?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  open() {
    if (this.current) {
      location.hash = linkTo(this.current);
    }
  }

  /** @param {MouseEvent} event */
  point(event) {
    const element = /** @type {Element} */ (event.target).closest(".map-row > *");
    const row = element?.parentElement;
    if (element && row) {
      const position = Number(row.ariaRowIndex) - 2;
      const column = [...row.children].indexOf(element) - 1;
      this.moveTo(position, column >= 0 ? column : worstOf(this.rows[position].cells)?.column ?? 0);
      this.open();
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { row, column } = this.cursor;
    /** @type {Record<string, [number, number] | undefined>} */
    const moves = {
      ArrowUp: [row - 1, column], ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1], ArrowRight: [row, column + 1],
      PageUp: [row - rowsInView, column], PageDown: [row + rowsInView, column],
      Home: event.ctrlKey ? [0, column] : [row, 0],
      End: event.ctrlKey ? [Infinity, column] : [row, Infinity],
    };
    const move = event.altKey || event.metaKey ? undefined : moves[event.key];
    if (move) {
      this.moveTo(...move);
    } else if (event.key === "Enter" || event.key === " ") {
      this.open();
    } else {
      return;
    }
    event.preventDefault();
  }
}

/** @param {Filters} filters @param {HeatMap} map */
function heatMapSection(filters, map) {
  const legend = Object.values(marks).filter((mark) => markCounts.has(mark))
    .map((mark) => html("li", {}, sign(mark), mark.text));
  filters.search.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === "ArrowDown") {
      event.preventDefault();
      map.element.focus();
    }
  });
  return section("matrix", "Heat map", filters.element, map.element, map.caption,
    html("ul", "legend", legend));
}
