// Draws one stack of replicas with uPlot, against the wanted count.

const axisSteps = [
  0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800,
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3600),
  ...[1, 2, 5, 10, 30, 100, 300, 1000, 10000].map((days) => days * 86400),
];
const countSteps = [...Array(10).keys()].flatMap((power) => [1, 2, 5].map((first) => first * 10 ** power));
const decimalsOf = (step) => Math.max(0, Math.ceil(-Math.log10(step) - 1e-9));

// A canvas cannot read the style sheet's colours by itself.
function resolveColor(name) {
  const probe = document.body.appendChild(make("span"));
  probe.style.color = `var(${name})`;
  const color = getComputedStyle(probe).color;
  probe.remove();
  return color;
}

function swatch(band) {
  const element = make("span", { className: "swatch" });
  element.style.background = `var(${band.color})`;
  return element;
}

// A band can be switched off, since one of 94 clusters would flatten the other six.
function drawLegend(chart, redraw) {
  const toggle = (band, button) => {
    band.hidden = !band.hidden;
    button.ariaPressed = String(!band.hidden);
    redraw();
  };
  byId("legend").replaceChildren(
    ...chart.bands.map((band) => make("li", {},
      make("button", { ariaPressed: String(!band.hidden), title: "Show or hide", onclick: (event) => toggle(band, event.currentTarget) }, swatch(band), band.name))),
    ...chart.lines.map((line, position) => make("li", {}, make("span", { className: `swatch line-${position}` }), line.name)),
  );
}

class Plot {
  constructor(viewport, chart, stack) {
    Object.assign(this, { viewport, chart, stack });
    const tracks = [...stack.tracks, ...chart.lines.map((line) => line.track)];
    this.times = [...new Set(tracks.flatMap((track) => track.times))].sort((a, b) => a - b);
    const shown = (each) => each.tracks.filter((_, i) => !chart.bands[i].hidden);
    // A line is of all clusters, so it says nothing about a part of them.
    this.lines = chart.bands.some((band) => band.hidden) ? [] : chart.lines;
    // All stacks share one scale, so that a switch between them compares like with like.
    this.peak = Math.max(1, ...chart.stacks.map((each) => peakOf(shown(each))), ...this.lines.map((line) => peakOf([line.track])));
    this.shades = make("div", { id: "shades" });
    const options = this.options();
    // uPlot takes its size a moment later, and the page must not move until then.
    byId("plot").style.height = `${options.height}px`;
    this.uplot = new uPlot(options, this.columns(), byId("plot"));
    this.uplot.over.append(this.shades);
  }

  destroy() { this.uplot.destroy(); }

  draw() { this.uplot.setData(this.columns()); }

  // Only what is in view goes to uPlot: an hour at the scale of a millisecond is too wide for a canvas.
  columns() {
    const { from, to } = this.viewport;
    const times = [from, ...this.times.slice(countUpTo(this.times, from), countUpTo(this.times, to)).filter((at) => at < to), to];
    let below = times.map(() => 0);
    const tops = this.stack.tracks.map((track, band) =>
      (below = this.chart.bands[band].hidden ? below : times.map((at, i) => below[i] + countAt(track, at))));
    // The highest band is painted first, and each lower one over it.
    return [times, ...tops.reverse(), ...this.lines.map((line) => times.map((at) => countAt(line.track, at)))];
  }

  options() {
    const { viewport, chart } = this;
    const style = getComputedStyle(byId("explorer"));
    const pixels = (name) => parseFloat(style.getPropertyValue(name));
    const steps = { paths: uPlot.paths.stepped({ align: 1 }), points: { show: false } };
    const axis = { stroke: resolveColor("--faint"), font: "12px system-ui, sans-serif", ticks: { show: false }, grid: { stroke: resolveColor("--rule"), width: 1 } };
    const dashes = [[6, 4], [2, 3], []].map((dash) => dash.map((length) => length * devicePixelRatio));
    const width = byId("plot").clientWidth;
    return {
      width,
      height: width < 500 ? 190 : 230,
      padding: [8, pixels("--margin"), 0, 0],
      legend: { show: false },
      cursor: { x: false, y: false, points: { show: false }, drag: { setScale: false, dist: 4 }, bind: { dblclick: () => () => viewport.showAll() } },
      scales: { x: { time: false, range: () => [viewport.from, viewport.to] }, y: { range: () => [0, this.peak * 1.22] } },
      axes: [
        {
          ...axis, size: 26, grid: { show: false }, ticks: { ...axis.grid, size: 4 }, gap: 3, incrs: axisSteps,
          space: () => (width < 500 ? 10 : 30) + 7 * clock(viewport.to, decimalsOf(viewport.span / 10)).length,
          values: (_, ticks, __, ___, step) => ticks.map((at) => clock(at, decimalsOf(step), step >= 1)),
        },
        { ...axis, size: pixels("--gutter"), incrs: countSteps, values: (_, ticks) => ticks.map((count) => (count >= 1e5 ? `${count / 1000}k` : String(count))) },
      ],
      series: [
        {},
        ...chart.bands.map((band) => ({ ...steps, width: 0, fill: resolveColor(band.color) })).reverse(),
        ...this.lines.map((_, position) => ({ ...steps, width: position < 2 ? 2 : 1, stroke: resolveColor("--ink"), dash: dashes[position] })),
      ],
      hooks: { setSelect: [(uplot) => this.zoomToSelection(uplot)] },
    };
  }

  zoomToSelection(uplot) {
    const { left, width } = uplot.select;
    if (width === 0) return;
    uplot.setSelect({ left: 0, width: 0, top: 0, height: 0 }, false);
    const timeAt = (x) => this.viewport.timeAt(x / uplot.over.clientWidth);
    this.viewport.show(timeAt(left), timeAt(left + width));
  }

  // The change of the stack that is nearest to a time, with its cause.
  changeNear(at) {
    let nearest;
    for (const { times, causes } of this.stack.tracks) {
      const after = countUpTo(times, at);
      for (const i of [after - 1, after]) {
        if (i in times && (!nearest || Math.abs(times[i] - at) < Math.abs(nearest.at - at))) nearest = { at: times[i], cause: causes[i] };
      }
    }
    return nearest;
  }
}

function peakOf(tracks) {
  const totalAt = (at) => tracks.reduce((total, track) => total + countAt(track, at), 0);
  return tracks.flatMap((track) => track.times).reduce((peak, at) => Math.max(peak, totalAt(at)), 0);
}
