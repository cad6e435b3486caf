// Building elements. Text goes in only as text nodes, and the page's policy forbids any other way.

/** @typedef {Node | string | false | null | undefined} Part */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes False or undefined leaves one out.
 * @param {(Part | Part[])[]} parts
 */
function fill(element, attributes, parts) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  for (const part of parts.flat()) {
    if (part) {
      element.append(part);
    }
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes A string is the class.
 * @param {(Part | Part[])[]} parts
 */
function html(tag, attributes = {}, ...parts) {
  const all = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  return fill(document.createElement(tag), all, parts);
}

/** @param {string} tag @param {Attributes} attributes @param {(Part | Part[])[]} parts */
function svg(tag, attributes, ...parts) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, parts);
}

/** @param {Part | Part[]} content @param {() => void} action @param {Attributes} attributes */
function button(content, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} name
 * @param {string[][]} choices A value and its text.
 * @param {() => void} action
 */
function menu(name, choices, action) {
  const options = choices.map(([value, text]) => html("option", { value }, text));
  const element = html("select", { "aria-label": name }, options);
  element.addEventListener("change", action);
  return element;
}

/** @param {string} name @param {() => void} action */
function searchBox(name, action) {
  const attributes = { type: "search", placeholder: name, "aria-label": name, spellcheck: "false" };
  const element = html("input", attributes);
  element.addEventListener("input", action);
  return element;
}

/** @param {string} id @param {string} title @param {(Part | Part[])[]} parts */
function section(id, title, ...parts) {
  return html("section", { id, "aria-label": title }, html("h2", {}, title), ...parts);
}

/**
 * A title that starts with # is that of a column of numbers.
 * @param {string[]} titles
 */
function tableHead(titles) {
  const cells = titles.map((title) => html("th",
    { scope: "col", class: title.startsWith("#") && "number" }, title.replace(/^#/, "")));
  return html("thead", {}, html("tr", {}, cells));
}

/** @param {string[]} titles @param {(Part | Part[])[]} cells */
function tableRow(titles, cells) {
  return html("tr", {}, cells.map((cell, at) =>
    html("td", titles[at].startsWith("#") ? "number" : "", cell)));
}

/** @param {string[]} titles @param {(Part | Part[])[][]} rows */
function table(titles, rows) {
  const body = html("tbody", {}, rows.map((cells) => tableRow(titles, cells)));
  return html("div", "table", html("table", {}, tableHead(titles), body));
}

/** @param {[string, Part | Part[]][]} rows Those without content are left out. */
function facts(rows) {
  return html("dl", "facts", rows.flatMap(([label, content]) =>
    content ? [html("dt", {}, label), html("dd", {}, content)] : []));
}

/**
 * Its content is made when it is first opened.
 * @param {Part[]} title
 * @param {() => Part[]} make
 */
function folded(title, make, isOpen = false) {
  const element = html("details", { open: isOpen }, html("summary", {}, title));
  const makeOnce = () => {
    if (element.open && element.children.length === 1) {
      fill(element, {}, make());
    }
  };
  element.addEventListener("toggle", makeOnce);
  makeOnce();
  return element;
}

const pageSize = 200;
const mostPrinted = 5000;

/**
 * Shows the first items of a list, and more on request or for printing.
 * @template Item
 */
class Pager {
  /** @param {HTMLElement} list @param {(item: Item) => Part} draw @param {number} first */
  constructor(list, draw, first) {
    this.list = list;
    this.draw = draw;
    this.first = first;
    /** @type {Item[]} */
    this.items = [];
    this.more = button("", () => {
      const shown = list.children.length;
      this.showUpTo(shown + pageSize);
      list.children[shown].querySelector("a")?.focus();
    }, { class: "more" });
    addEventListener("beforeprint", () => this.showUpTo(mostPrinted));
    addEventListener("afterprint", () => this.show(this.items));
  }

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    this.list.replaceChildren();
    this.showUpTo(items.length <= 1.5 * this.first ? items.length : this.first);
  }

  /** @param {number} end */
  showUpTo(end) {
    fill(this.list, {}, this.items.slice(this.list.children.length, end).map(this.draw));
    const left = this.items.length - this.list.children.length;
    this.more.hidden = left === 0;
    this.more.textContent = left > pageSize ? `Show ${pageSize} more of ${grouped(left)}`
      : `Show the other ${left}`;
  }
}

const grouped = new Intl.NumberFormat("en").format;

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} stamp */
function readableTime(stamp) {
  return stamp.replace(/T(\d\d:\d\d):\d\dZ$/, " $1 UTC");
}
