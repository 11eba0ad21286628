// What is laid along the chart's time: steps above it, troubles on it, and lanes below it.

const trackWidth = () => byId("overlay").clientWidth;

// Of things that fall on the same few pixels, only the first can be seen.
function thinned(viewport, items, timeOf, pixels) {
  const least = (viewport.span * pixels) / trackWidth();
  let last = -Infinity;
  return items.filter((item) => {
    if (timeOf(item) - last < least) return false;
    last = timeOf(item);
    return true;
  });
}

function drawSteps(viewport, steps, choose) {
  const rowHeight = 21, mostRows = 3, width = trackWidth();
  const inView = steps.filter((step) => viewport.has(step.at));
  const rowEnds = [];
  const flags = (inView.length > 30 ? thinned(viewport, inView, (step) => step.at, 6) : inView).map((step) => {
    const flag = make("button", { className: "step", title: `${clock(step.at)} ${step.text}`, step, onclick: () => choose(step.cause) }, step.text);
    const x = viewport.share(step.at) * width;
    const length = Math.min(14 + 7 * step.text.length, 320, Math.max(x, width - x));
    const flipped = x + length > width;
    const left = flipped ? x - length : x;
    let row = rowEnds.findIndex((end) => end <= left);
    if (row < 0 && rowEnds.length < mostRows) row = rowEnds.length;
    if (row < 0) {
      flag.classList.add("bare");
      flag.tabIndex = -1;
    } else {
      rowEnds[row] = left + length;
      flag.classList.toggle("flipped", flipped);
      flag.style.maxWidth = `${length}px`;
    }
    flag.style.top = `${(row < 0 ? mostRows : row) * rowHeight}px`;
    return viewport.place(flag, step.at);
  });
  const rows = rowEnds.length + (flags.some((flag) => flag.classList.contains("bare")) ? 1 : 0);
  const focused = document.activeElement.step;
  byId("steps").replaceChildren(...flags);
  if (focused) (flags.find((flag) => flag.step === focused) ?? byId("plot")).focus({ preventScroll: true });
  byId("steps").style.height = `${Math.max(rows, steps.length > 0 ? 1 : 0) * rowHeight}px`;
  return thinned(viewport, inView, (step) => step.at, 6).map((step) => viewport.place(make("div", { className: "step-line" }), step.at));
}

const isShortage = (trouble) => trouble.sort === "down" || trouble.sort === "degraded";

function drawShades(viewport, shades, troubles) {
  const width = trackWidth();
  const inView = troubles.filter((trouble) => isShortage(trouble) && trouble.to >= viewport.from && trouble.from <= viewport.to);
  // The gravest come first, and more than one to a pixel cannot be seen.
  shades.replaceChildren(...inView.slice(0, width).map((trouble) => {
    const room = (viewport.share(trouble.to) - viewport.share(trouble.from)) * width;
    const label = [trouble.text, trouble.text.split(" ").pop()].find((text) => room > 8.5 * text.length) ?? "";
    return viewport.place(make("div", { className: `shade ${trouble.sort}` }, label), trouble.from, trouble.to);
  }));
}

// The gravest few get a button, and so does the gravest of each other sort.
function drawTroubles(troubles, visit) {
  const sorts = new Set();
  const few = troubles.filter(({ sort }, i) => sorts.size < sorts.add(sort).size || i < 3);
  const note = (text) => make("span", { className: "note" }, text);
  byId("troubles").replaceChildren(
    ...(few.length > 0 ? [note("Zoom to")] : []),
    ...few.map((trouble) => make("button", { trouble, onclick: () => visit(trouble) }, troubleLabel(trouble))),
    ...(troubles.length > few.length ? [note(`and ${troubles.length - few.length} more in the chart`)] : []),
  );
}

// Of many clusters, the first few get lanes: those that had trouble, and those with a colour.
function clustersToShow(run, chart, all) {
  const used = new Set(chart.bands.flatMap((band) => band.clusters));
  const bandOf = new Map(chart.bands.filter((band) => band.clusters.length === 1).map((band) => [band.clusters[0], band]));
  const clusters = run.clusters.map((cluster, i) => ({ ...cluster, band: bandOf.get(i), used: used.has(i) })).filter((cluster) => cluster.lanes.length > 0);
  const troubled = clusters.filter((cluster) => cluster.used && cluster.troubled).sort((a, b) => !a.band - !b.band).slice(0, 6);
  const calm = clusters.filter((cluster) => cluster.band && !cluster.troubled).slice(0, Math.max(3 - troubled.length, 1));
  const few = clusters.length <= 4 ? clusters : [...troubled, ...calm];
  return { shown: all ? clusters : clusters.filter((cluster) => few.includes(cluster)), few: few.length, total: clusters.length };
}

const laneRow = (name, children) => make("div", { className: "lane" }, make("span", {}, name), make("div", { className: "track" }, ...children));

function periodsOf(viewport, lane, choose) {
  const width = trackWidth();
  const periods = [];
  let lastPixel = -1;
  for (let i = Math.max(countUpTo(lane.times, viewport.from) - 1, 0); lane.times[i] <= viewport.to; i++) {
    const mark = lane.marks[i], from = lane.times[i], to = lane.times[i + 1] ?? viewport.end;
    const pixel = Math.round(viewport.share(from) * width), room = viewport.share(to) * width - pixel;
    // A short fault must stay in sight, and a short calm need not.
    if (room < 1 && (!mark.style || pixel === lastPixel)) continue;
    lastPixel = pixel;
    const period = make("div", { className: `period ${mark.style ?? ""}`, title: `${mark.text} from ${clock(from)}, for ${lasting(to - from)}` }, room > Math.min(8 * mark.text.length + 5, 70) ? mark.text : "");
    if (room < 2) period.style.zIndex = 1;
    if (mark.cause) {
      period.classList.add("caused");
      period.onclick = () => choose(mark.cause);
    }
    periods.push(viewport.place(period, from, to));
  }
  return periods;
}

function drawLanes(viewport, clusters, events, choose) {
  const ticks = thinned(viewport, events.filter((event) => viewport.has(event.at)), (event) => event.at, 4).map((event) =>
    viewport.place(make("div", { className: "tick", title: event.text, onclick: () => choose(event.id) }), event.at));
  byId("lanes").replaceChildren(
    ...(events.length > 0 ? [make("div", { className: "cluster" }, laneRow("events", ticks))] : []),
    ...clusters.map((cluster) => make("div", { className: "cluster" },
      make("h3", {}, cluster.band ? swatch(cluster.band) : "", cluster.name),
      ...cluster.lanes.map((lane) => laneRow(lane.name, periodsOf(viewport, lane, choose))))),
  );
}
