// Holds what the reader has picked, and redraws what follows from it.

// A detour may be over before any pod is ready, so only the deployed count is sure to show it.
const stackShowing = (trouble) => ({ detour: "deployed", scaling: "scheduled" })[trouble?.sort] ?? "serving";

// Moves the page no further than it must or, with the heading, to the workload's name. The plot has the last word.
function bringChartIntoView({ withHeading } = {}) {
  const box = (id) => byId(id).getBoundingClientRect(), gap = 8;
  const covered = getComputedStyle(byId("causes")).bottom === "0px" ? box("causes").height : 0;
  const wished = withHeading || byId("charted").hidden ? box("workload").top - gap : Math.min(box("stage").top - gap, 0);
  scrollBy(0, Math.max(wished, box("plot").bottom + gap + covered - innerHeight));
}

class Explorer {
  address = new Address();

  constructor(run) {
    this.run = run;
    this.viewport = new Viewport(run.duration, () => this.changed());
    this.choose = (id) => this.explain(this.log.byId.get(id));
    this.markPicked = setUpPicker(run.workloads, (workload) => this.pick(workload), () => this.save());
    this.drawReadout = setUpPointing(run, this.viewport, () => this.plot, this.choose, (trouble) => this.explain(trouble));
    setUpArrows(byId("events"));
    setUpArrows(byId("chain"));
    this.setUpButtons();
    byId("charted").style.setProperty("--clock-width", `${0.66 * clock(run.duration).length}em`);
    addEventListener("themechange", () => this.drawPlot());
    new ResizeObserver(() => {
      // Redrawing inside the observer would change the size that it is watching.
      if (this.plot && this.plot.uplot.width !== byId("plot").clientWidth) requestAnimationFrame(() => this.drawPlot());
    }).observe(byId("plot"));
  }

  setUpButtons() {
    const { viewport } = this;
    const zoom = (factor) => viewport.zoom(factor, viewport.has(this.chosen?.at) ? this.chosen.at : undefined);
    byId("zoom-in").onclick = () => zoom(0.25);
    byId("zoom-out").onclick = () => zoom(4);
    byId("earlier").onclick = () => viewport.pan(-0.5);
    byId("later").onclick = () => viewport.pan(0.5);
    byId("zoom-all").onclick = () => viewport.showAll();
    byId("zoom-chain").onclick = () => {
      const times = this.log.linksOf(this.chosen).map((link) => link.at).filter((at) => at >= 0);
      viewport.show(...Viewport.framing(times[0] ?? 0, times.at(-1) ?? 0));
      bringChartIntoView();
    };
    byId("all-clusters").onclick = () => {
      this.allClusters = !this.allClusters;
      this.changed();
    };
    byId("events").onclick = () => byId("causes").scrollIntoView({ block: "nearest" });
    // A link to the view that is shown already changes no address.
    for (const link of document.querySelectorAll("a.view")) link.onclick = () => bringChartIntoView({ withHeading: true });
  }

  save() {
    const { chart, chosen, stackName } = this;
    if (!this.workload) return;
    this.address.write({
      workload: this.workload.key,
      zoom: chart && zoomText(this.viewport),
      stack: chart && stackName !== chart.stacks[0].name && stackName,
      why: chart && chosen !== chart.troubles[0] && chosen?.key,
      hide: chart?.bands.filter((band) => band.hidden).map((band) => band.name).join(),
      clusters: this.allClusters && "all",
      search: byId("search").value,
    });
  }

  // One workload's zoom and causes say nothing of another's.
  async pick(workload) {
    if (await this.show({ workload: workload.key, search: byId("search").value })) this.save();
  }

  // Resolves to false if a later view has overtaken this one.
  async show(asked) {
    const { run } = this;
    const named = run.workloads.find((workload) => workload.key === asked.workload || workload.name === asked.workload);
    const lacks = asked.workload && !named ? [`the workload “${asked.workload.slice(0, 80)}”`] : [];
    const workload = named ?? run.workloads[run.first], view = lacks.length > 0 ? {} : asked;
    const turn = (this.turn = Symbol());
    this.address.cancel();
    const [chart, own] = await Promise.all([workload.chart && loadChart(run, workload.chart), loadLog(run, workload.log)]);
    if (this.turn !== turn) return false;

    // When the page opens, its top has just told of the first workload.
    this.drawHeading(workload, chart, run.workloads.length > 1 && (this.workload || workload !== run.workloads[run.first]));
    Object.assign(this, { workload, chart, allClusters: view.clusters === "all" });
    byId("search").value = view.search ?? "";
    this.markPicked(workload);
    byId("charted").hidden = !chart;
    if (chart) {
      this.log = new EventLog(run.sharedLog, own, chart, run.workloads.length < 2 || !workload.fullName, this.choose);
      lacks.push(...this.adopt(view));
      this.drawAll();
    }
    byId("stale").textContent = lacks.length > 0 ? `This run does not have ${lacks.join(" or ")} that the address names. The chart is of ${workload.name}.` : "";
    return true;
  }

  // Takes what it can of a view, and lists the rest.
  adopt(view) {
    const { run, chart, log, viewport } = this;
    const times = view.zoom ?? view.frame, zoom = times && zoomOf(times, viewport.end), chosen = view.why && chosenOf(view.why, chart, log);
    const hidden = view.hide?.split(",") ?? [];
    for (const band of chart.bands) band.hidden = hidden.includes(band.name);
    // The page of explore opens on what broke.
    const opening = !view.workload && !times && !view.why && run.window[1] > 0;
    // A finding's link gives its own times, around which the chart leaves room.
    const framed = opening ? run.window : !view.zoom && zoom;
    this.chosen = chosen || (opening && log.byId.get(run.event)) || chart.troubles[0];
    const trouble = chart.troubles.find((each) => each === this.chosen || each.events?.includes(this.chosen.id)) ?? chart.troubles[0];
    this.stackName = view.stack ?? stackShowing(framed && trouble);
    viewport.set(...(framed ? Viewport.framing(...framed) : zoom || [0, viewport.end]));
    return [times && !zoom && "the times", view.why && !chosen && "the event"].filter(Boolean);
  }

  drawHeading(workload, chart, withFindings) {
    Object.assign(byId("name"), { textContent: workload.name, title: workload.fullName });
    byId("figures").replaceChildren(...(workload.figures ?? []).map((value, i) => make("div", {}, make("dt", {}, this.run.figureLabels[i]), make("dd", {}, value))));
    const findings = withFindings ? (chart?.findings ?? []) : [];
    byId("findings").replaceChildren(...findings.map(({ what, why }) => make("li", {}, make("span", { className: "strong" }, `It ${what}`), why ? `: ${why}.` : ".")));
    const leftOut = (part) => `Its ${part} left out to keep this file small; add --workload ${workload.fullName} to the command.`;
    const eventless = this.run.sharedLog.events.length > 0 && !workload.log && workload.fullName;
    byId("chart-note").textContent = !chart ? leftOut("chart is") : [chart.note, eventless && leftOut("events are")].filter(Boolean).join(" ");
  }

  drawAll() {
    const { chart, log } = this;
    const showStack = (name) => {
      this.stackName = name;
      this.drawPlot();
      this.save();
    };
    byId("log").hidden = byId("causes").hidden = log.listed.length === 0;
    log.drawChain(this.chosen);
    drawTroubles(chart.troubles, (trouble) => {
      this.chosen = trouble;
      log.drawChain(trouble);
      this.viewport.set(...Viewport.framing(trouble.from, trouble.to));
      showStack(stackShowing(trouble));
      bringChartIntoView();
    });
    drawLegend(chart, () => showStack(this.stackName));
    byId("stacks").replaceChildren(...chart.stacks.map(({ name }) => make("button", { onclick: () => showStack(name) }, name)));
    this.drawPlot();
  }

  drawPlot() {
    if (!this.chart) return;
    const stack = this.chart.stacks.find((each) => each.name === this.stackName) ?? this.chart.stacks[0];
    this.stackName = stack.name;
    for (const button of byId("stacks").children) button.ariaPressed = String(button.textContent === stack.name);
    this.plot?.destroy();
    this.plot = new Plot(this.viewport, this.chart, stack);
    // The flags keep the room that they need for the whole run, so that no zoom moves the chart.
    drawSteps(new Viewport(this.run.duration), this.run.steps);
    byId("steps").style.minHeight = byId("steps").style.height;
    this.draw();
  }

  // Shows the causes of an event or a trouble.
  explain(chosen) {
    if (!chosen) return;
    this.chosen = chosen;
    this.log.drawChain(chosen);
    this.viewport.reveal(chosen.at);
    this.changed();
  }

  changed() {
    this.draw();
    this.save();
  }

  draw() {
    const { run, viewport, chart, plot, chosen } = this;
    if (!chart) return;
    plot.draw();
    drawShades(viewport, plot.shades, chart.troubles);
    const lines = drawSteps(viewport, run.steps, this.choose);
    if (viewport.has(chosen?.at)) lines.push(viewport.place(make("div", { className: "chosen-line" }), chosen.at));
    byId("overlay").replaceChildren(...lines);
    const { shown, few, total } = clustersToShow(run, chart, this.allClusters);
    drawLanes(viewport, shown, this.log.listed, this.choose);
    for (const button of byId("troubles").querySelectorAll("button")) button.ariaPressed = String(button.trouble === chosen);
    Object.assign(byId("all-clusters"), { hidden: few === total, textContent: this.allClusters ? "Fewer clusters" : `All ${total} clusters` });
    byId("window").textContent = viewport.whole ? `Whole run, ${lasting(run.duration)}` : `${lasting(viewport.span)} from ${clock(viewport.from)}`;
    this.log.drawList(viewport, chosen);
    this.drawReadout();
  }
}

async function start() {
  byId("loading").textContent = "Unpacking the chart…";
  const run = await loadRun();
  byId("explorer").hidden = false;
  const explorer = new Explorer(run);
  await onView(async (view) => {
    const shown = await explorer.show(view), opening = !byId("loading").hidden;
    byId("loading").hidden = true;
    if (shown && view.workload) bringChartIntoView({ withHeading: opening });
  });
}

start().catch((error) => {
  byId("loading").textContent = `The chart cannot be shown (${error.message}). The file may be cut short, or the browser older than 2024.`;
  throw error;
});
