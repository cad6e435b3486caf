// Puts the page together.

function start() {
  const map = new HeatMap();
  const filters = new Filters((shown) => map.show(shown));
  const matrix = heatMapSection(filters, map);
  const goToMap = () => {
    matrix.scrollIntoView();
    map.element.focus({ preventScroll: true });
  };
  const header = verdictHeader((mark) => {
    filters.showMark(mark);
    goToMap();
  });
  const findings = topicsSection((topic) => {
    filters.showTopic(topic);
    goToMap();
  });
  const drivers = driversSection((column, driver) => {
    filters.showPair(column, driver);
    goToMap();
  });
  const sections = [findings, drivers, matrix, accuracySection(), otherCodeSection(),
    trendSection(), setupSection()].flatMap((one) => one || []);
  const panel = new ResultPanel();
  document.getElementById("without-script")
    ?.replaceWith(navigationBar(sections), html("main", {}, header, sections), panel.element);
  filters.apply();
  // Where not all releases fit, the newest matter most.
  map.element.scrollLeft = map.element.scrollWidth;
  panel.follow();
  sections.find((one) => location.hash === "#" + one.id)?.scrollIntoView();

  addEventListener("keydown", (event) => {
    if (event.key === "/" && !panel.element.open && !(event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      matrix.scrollIntoView();
      filters.search.focus();
      filters.search.select();
    }
  });
  addEventListener("beforeprint", () => {
    for (const details of document.querySelectorAll("main details:not([open])")) {
      details.setAttribute("open", "");
      addEventListener("afterprint", () => details.removeAttribute("open"), { once: true });
    }
  });
}

start();
