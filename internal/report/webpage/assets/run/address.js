// Between the address's view and what it names. An address may be cut short, edited, or of an earlier run's page.

const zoomText = (viewport) => (viewport.whole ? "" : [viewport.from, viewport.to].map((at) => Number(at.toFixed(6))).join());

// Returns undefined unless it is a part of the run.
function zoomOf(text, end) {
  const [from, to] = text.split(",").map((part) => (part.trim() ? Number(part) : NaN));
  return Number.isFinite(to - from) && from <= to && from <= end && to >= 0 ? [from, to] : undefined;
}

// An event, or the trouble of some sort that is at a time.
function chosenOf(key, chart, log) {
  const [sort, time] = key.split("@");
  const event = log.byId.get(Number(sort));
  if (event) return event.key === key ? event : undefined;
  const distance = (trouble) => (trouble.key === key ? -1 : Math.max(trouble.from - time, time - trouble.to, 0));
  return chart.troubles.filter((trouble) => trouble.sort === sort && distance(trouble) <= 0.001).sort((a, b) => distance(a) - distance(b))[0];
}

// Each view is a step for Back, but for typing, and for the zooms of a wheel or a held key: browsers limit how often a page may write.
class Address {
  zoomedAt = -Infinity;

  write(view) {
    this.cancel();
    const before = readView();
    const changed = Object.keys({ ...before, ...view }).filter((name) => (view[name] || undefined) !== before[name]).join();
    const hurried = changed === "zoom" && performance.now() - this.zoomedAt < 300;
    this.zoomedAt = changed === "zoom" ? performance.now() : -Infinity;
    if (hurried) this.timer = setTimeout(writeView, 150, view);
    else if (changed) writeView(view, { push: changed !== "search" });
  }

  cancel() { clearTimeout(this.timer); }
}
