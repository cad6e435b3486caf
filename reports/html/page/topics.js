// The news, by cause.

/**
 * Where among the releases a cause strikes.
 * @param {Cell[]} cells
 * @param {string} tone
 */
function releaseStrip(cells, tone) {
  const struck = new Set(cells.map((cell) => cell.column));
  const boxes = report.columns.map((title, column) =>
    html("i", { title, class: struck.has(column) && tone }));
  return boxes.length > 1 && html("div", { class: "strip", "aria-hidden": "true" }, boxes);
}

/** @param {Topic} topic @param {Cell} example */
function toneOf(topic, example) {
  if (topic.failsTheRun) {
    return "bad";
  }
  const isOwn = ["warn", "accepted"].includes(example.mark.tone);
  return { fixed: "good", stale: "warn" }[topic.label] ?? (isOwn ? example.mark.tone : "changed");
}

/** @param {Topic} topic @param {(topic: Topic) => void} showTopic */
function topicCard(topic, showTopic) {
  const cells = cellsOf(topic);
  const tone = toneOf(topic, cells[0]);
  return html("li", "topic",
    html("div", {}, badge(topic.label, tone)),
    html("div", "what",
      html("a", { href: linkTo(cells[0]) }, topic.cases),
      html("span", "faint", ` ${topic.settings}`),
      topic.cause && html("p", "cause", topic.cause),
      topic.notes.map((note) => html("p", "cause faint", note))),
    html("div", "where",
      releaseStrip(cells, tone),
      html("p", {}, button(counted(cells.length, "result"), () => showTopic(topic),
        { class: "link", title: "Show them in the heat map" }), ` on ${topic.toolkits}`),
      topic.history && html("p", "faint", topic.history)));
}

/** @param {(topic: Topic) => void} showTopic */
function topicsSection(showTopic) {
  const isCalm = thisRun.verdict === "OK";
  const titles = [...new Set(report.topics.map((topic) => topic.section))];
  const groups = titles.map((title) => {
    const topics = report.topics.filter((topic) => topic.section === title);
    const results = topics.reduce((sum, topic) => sum + topic.places.length / 2, 0);
    const size = ` ${counted(topics.length, "cause")}, ${counted(results, "result")}`;
    const list = html("ul", "topics");
    const pager = new Pager(list, (/** @type {Topic} */ one) => topicCard(one, showTopic), 12);
    pager.show(topics);
    const isOpen = topics[0].failsTheRun || topics[0].label === "stale" ||
      (!isCalm && title === titles[0]);
    return html("details", { open: isOpen },
      html("summary", {}, html("h3", {}, title), html("span", "faint", size)), list, pager.more);
  });
  return section("findings", "Findings",
    isCalm && html("p", "faint", "Nothing here fails the run."),
    !isCalm && groups.length === 0 && html("p", "faint", "No single result is to blame."), groups);
}
