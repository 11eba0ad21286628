// Holds what the reader has picked, and redraws what follows from it.

// A detour may be over before any pod is ready, so only the deployed count is sure to show it.
const stackShowing = (trouble) => (trouble?.sort === "detour" ? "deployed" : "serving");

class Explorer {
  constructor(run) {
    this.run = run;
    this.viewport = new Viewport(run.duration, () => this.draw());
    this.choose = this.choose.bind(this);
    this.markPicked = setUpPicker(run.workloads, (workload) => this.pick(workload));
    this.drawReadout = setUpPointing(run, this.viewport, () => this.plot, this.choose);
    setUpArrows(byId("events"));
    setUpArrows(byId("chain"));
    this.setUpButtons();
    byId("log").style.setProperty("--clock-width", `${0.66 * clock(run.duration).length}em`);
    addEventListener("themechange", () => this.showStack(this.stackName));
    new ResizeObserver(() => {
      // Redrawing inside the observer would change the size that it is watching.
      if (this.plot && this.plot.uplot.width !== byId("plot").clientWidth) requestAnimationFrame(() => this.showStack(this.stackName));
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
      viewport.frame(this.log.chainOf(this.chosen).find((event) => event.at >= 0)?.at ?? 0, Math.max(this.chosen.at, 0));
      byId("stage").scrollIntoView({ block: "nearest" });
    };
    byId("all-clusters").onclick = () => {
      this.allClusters = !this.allClusters;
      this.draw();
    };
  }

  async pick(workload) {
    const { run } = this;
    this.workload = workload;
    const [chart, own] = await Promise.all([workload.chart && loadChart(run, workload.chart), loadLog(run, workload.log)]);
    if (this.workload !== workload) return;
    // An object without pods had no serving count to show, so what it showed was not the reader's choice.
    const wasPlain = this.chart?.stacks[0].name !== "serving";
    this.chart = chart;
    this.markPicked(workload);
    this.drawHeading(workload, chart);
    byId("charted").hidden = !chart;
    this.log = chart && new EventLog(run.sharedLog, own, chart, this.choose);
    byId("log").hidden = !this.log?.listed.length;
    if (!chart) return;
    this.chosen = this.log.byId.get(chart.troubles[0]?.cause);
    this.log.drawChain(this.chosen);
    this.drawTroubles(chart.troubles);
    drawLegend(chart, () => this.showStack(this.stackName));
    byId("stacks").replaceChildren(...chart.stacks.map(({ name }) => make("button", { onclick: () => this.showStack(name) }, name)));
    this.showStack(wasPlain ? "serving" : this.stackName);
  }

  drawHeading(workload, chart) {
    Object.assign(byId("name"), { textContent: workload.name, title: workload.fullName });
    byId("figures").replaceChildren(...(workload.figures ?? []).map((value, i) => make("div", {}, make("dt", {}, this.run.figureLabels[i]), make("dd", {}, value))));
    // When the page opens, its top has just told of this workload.
    const findings = this.plot && this.run.workloads.length > 1 ? (chart?.findings ?? []) : [];
    byId("findings").replaceChildren(...findings.map(({ what, why }) => make("li", {}, make("span", { className: "strong" }, `It ${what}`), why ? `: ${why}.` : ".")));
    const leftOut = (part) => `Its ${part} left out to keep this file small; add --workload ${workload.fullName} to the command.`;
    const eventless = this.run.sharedLog.events.length > 0 && !workload.log && workload.fullName;
    byId("chart-note").textContent = !chart ? leftOut("chart is") : [chart.note, eventless && leftOut("events are")].filter(Boolean).join(" ");
  }

  drawTroubles(troubles) {
    const buttons = troubles.slice(0, 4).map((trouble) => make("button", {
      onclick: () => {
        this.showStack(stackShowing(trouble));
        this.viewport.frame(trouble.from, trouble.to);
        this.choose(trouble.cause);
      },
    }, `${trouble.text} at ${lasting(trouble.from)}`));
    byId("troubles").replaceChildren(...(buttons.length > 0 ? [make("span", { className: "note" }, "Zoom to"), ...buttons] : []));
  }

  showStack(name) {
    if (!this.chart) return;
    const stack = this.chart.stacks.find((each) => each.name === name) ?? this.chart.stacks[0];
    this.stackName = stack.name;
    for (const button of byId("stacks").children) button.ariaPressed = String(button.textContent === stack.name);
    this.plot?.destroy();
    this.plot = new Plot(this.viewport, this.chart, stack);
    this.draw();
  }

  choose(id) {
    const event = this.log.byId.get(id);
    if (!event) return;
    this.chosen = event;
    this.log.drawChain(event);
    this.viewport.reveal(event.at);
    this.draw();
    byId("chain").scrollIntoView({ block: "nearest" });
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
  await explorer.pick(run.workloads[run.first]);
  if (run.window[1] > 0) {
    explorer.showStack(stackShowing(explorer.chart?.troubles[0]));
    explorer.viewport.frame(...run.window);
  }
  byId("loading").hidden = true;
}

start().catch((error) => {
  byId("loading").textContent = `The chart cannot be shown (${error.message}). The file may be cut short, or the browser older than 2024.`;
  throw error;
});
