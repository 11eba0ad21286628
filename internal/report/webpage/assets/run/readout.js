// The values at one moment, which the pointer or the arrow keys pick.

function stateOf(run, band, at) {
  if (band.clusters.length > 1) return "";
  const marks = run.clusters[band.clusters[0]].lanes.filter((lane) => lane.name !== "taints").map((lane) => [lane.name, markAt(lane, at)]);
  if (!marks.some(([, mark]) => mark.style)) return "";
  return " " + marks.map(([name, mark]) => (name === "real" ? mark.text : `${name} ${mark.text}`)).join(", ");
}

function showReadout(run, plot, at) {
  const { viewport, chart, stack } = plot;
  const readout = byId("readout"), hairline = byId("hairline");
  readout.hidden = hairline.hidden = at === undefined || !viewport.has(at);
  if (readout.hidden) return;
  const row = (count, ...label) => make("div", {}, make("span", {}, ...label), make("b", {}, String(count)));
  const counts = stack.tracks.map((track) => countAt(track, at));
  readout.replaceChildren(
    make("time", { className: "strong" }, clock(at, viewport.span < 0.1 ? 4 : 3)),
    ...chart.bands.map((band, i) => row(counts[i], swatch(band), band.name, make("span", { className: "faint" }, stateOf(run, band, at)))),
    row(counts.reduce((total, count) => total + count, 0), stack.name),
    ...chart.lines.map((line) => row(countAt(line.track, at), line.name)),
  );
  viewport.place(hairline, at);
  const x = viewport.share(at) * trackWidth(), gap = 12;
  const left = x + gap + readout.offsetWidth <= trackWidth() ? x + gap : x - gap - readout.offsetWidth;
  readout.style.left = `${Math.max(left, 0)}px`;
}

// Wires the mouse and the keys of the chart. The plot is asked for each time, since it is made anew for each workload.
function setUpPointing(run, viewport, currentPlot, choose, chooseTrouble) {
  let at, pressedAt;
  const point = (time) => showReadout(run, currentPlot(), (at = time));
  const timeOf = (event) => viewport.timeAt((event.clientX - byId("overlay").getBoundingClientRect().left) / trackWidth());
  const changeWithin = (time, pixels) => {
    const change = currentPlot().changeNear(time);
    return change && Math.abs(change.at - time) <= (viewport.span * pixels) / trackWidth() ? change : undefined;
  };
  const stepBy = (direction) => {
    const times = currentPlot().times;
    const from = at ?? (direction > 0 ? viewport.from : viewport.to);
    const next = direction > 0 ? times[countUpTo(times, from)] : times.findLast((time) => time < from);
    if (next === undefined) return;
    viewport.reveal(next);
    point(next);
  };
  const zoom = (factor) => viewport.zoom(factor, viewport.has(at) ? at : undefined);
  const keys = {
    ArrowRight: (event) => (event.shiftKey ? viewport.pan(0.25) : stepBy(1)),
    ArrowLeft: (event) => (event.shiftKey ? viewport.pan(-0.25) : stepBy(-1)),
    "+": () => zoom(0.5),
    "=": () => zoom(0.5),
    "-": () => zoom(2),
    0: () => viewport.showAll(),
    Enter: () => at !== undefined && choose(currentPlot().changeNear(at)?.cause),
    Escape: () => point(undefined),
  };

  const stage = byId("stage"), plot = byId("plot");
  stage.onmousemove = (event) => point(timeOf(event));
  stage.onmouseleave = plot.onblur = () => point(undefined);
  plot.onmousedown = (event) => { pressedAt = event.clientX; };
  plot.onmouseup = (event) => {
    // The second click of two is for the whole run.
    if (Math.abs(event.clientX - pressedAt) >= 4 || event.detail > 1) return;
    const time = timeOf(event), change = changeWithin(time, 24);
    if (change) choose(change.cause);
    else chooseTrouble(currentPlot().chart.troubles.find((trouble) => isShortage(trouble) && trouble.from <= time && time <= trouble.to));
  };
  plot.onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key](event);
  };
  // A bare wheel scrolls the page. A pinch on a trackpad comes with Ctrl.
  stage.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    viewport.zoom(Math.exp(Math.max(-50, Math.min(event.deltaY, 50)) / 100), timeOf(event));
  }, { passive: false });
  return () => point(at);
}
