// The events in view, and the chain of causes of the chosen one.

// One stop for the Tab key, and the arrows within: a list may have hundreds of rows.
function setUpArrows(list) {
  list.onkeydown = (event) => {
    const rows = [...list.querySelectorAll("button")];
    const now = rows.indexOf(document.activeElement);
    const next = rows[{ ArrowDown: now + 1, ArrowUp: now - 1, Home: 0, End: rows.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
  };
}

function fillList(list, items) {
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...items);
  const rows = [...list.querySelectorAll("button")];
  const stop = rows.find((row) => row.ariaCurrent === "true") ?? rows[0];
  for (const row of rows) row.tabIndex = row === stop ? 0 : -1;
  if (hadFocus) stop?.focus({ preventScroll: true });
  return stop;
}

function scrollWithin(list, row) {
  if (row && (row.offsetTop < list.scrollTop || row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight)) {
    list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }
}

class EventLog {
  static page = 200;

  constructor(shared, own, chart, choose) {
    const clusters = new Set(chart.bands.flatMap((band) => band.clusters));
    const bearsOnIt = (event) => event.cluster < 0 || clusters.has(event.cluster) || clusters.size === 0;
    this.byId = new Map([...shared.events, ...own.events].map((event) => [event.id, event]));
    this.listed = [...shared.events.filter(bearsOnIt), ...own.events].filter((event) => !event.borrowed).sort((a, b) => a.id - b.id);
    this.omitted = shared.omitted + own.omitted;
    this.choose = choose;
  }

  row(event, chosen) {
    return make("li", {}, make("button", { className: "row", ariaCurrent: String(event === chosen), onclick: () => this.choose(event.id) },
      make("time", {}, clock(event.at)),
      make("span", {}, event.text, " ", make("span", { className: "component" }, event.component))));
  }

  drawList(viewport, chosen, start) {
    const inView = this.listed.filter((event) => viewport.has(Math.max(event.at, 0)));
    start ??= Math.floor(Math.max(inView.indexOf(chosen), 0) / EventLog.page) * EventLog.page;
    const end = start + EventLog.page;
    const turn = (text, to) => make("li", {}, make("button", { className: "row strong", onclick: () => this.drawList(viewport, chosen, to) }, text));
    const rows = inView.slice(start, end).map((event) => this.row(event, chosen));
    if (start > 0) rows.unshift(turn(`${start} earlier…`, start - EventLog.page));
    if (end < inView.length) rows.push(turn(`${inView.length - end} later…`, end));
    scrollWithin(byId("events"), fillList(byId("events"), rows));
    byId("event-count").textContent = `${inView.length} of ${this.listed.length} in view` +
      (this.omitted > 0 ? `; the last ${this.omitted} are left out to keep this file small` : "");
  }

  // The first cause comes first. A saved result can be edited, so a loop must not hang the page.
  chainOf(event) {
    const chain = new Set();
    for (; event && !chain.has(event); event = this.byId.get(event.cause)) chain.add(event);
    return [...chain].reverse();
  }

  drawChain(chosen) {
    const whole = this.chainOf(chosen), chain = whole.slice(-EventLog.page);
    const waits = chain.map((event, i) => (i > 0 && chain[i - 1].at >= 0 ? event.at - chain[i - 1].at : 0));
    const longest = waits.indexOf(Math.max(...waits));
    // The waits that tell are those that take a real part of the whole.
    const telling = waits[longest] / 20;
    const rows = chain.flatMap((event, i) => [
      ...(waits[i] > telling ? [make("li", { className: i === longest ? "wait longest" : "wait" }, `${lasting(waits[i])} later`)] : []),
      this.row(event, chosen),
    ]);
    if (whole.length > chain.length) rows.unshift(make("li", { className: "note" }, `${whole.length - chain.length} earlier causes; pick the first row to go further back.`));
    if (!chosen) rows.push(make("li", { className: "note" }, "Pick an event, a step or a change in the chart to see what led to it."));
    scrollWithin(byId("chain"), fillList(byId("chain"), rows));
    byId("zoom-chain").disabled = !chosen;

    const effects = this.listed.filter((event) => chosen && event.cause === chosen.id);
    const hadFocus = byId("effects").contains(document.activeElement);
    byId("effects").replaceChildren(...(effects.length === 0 ? [] : [
      make("h3", {}, effects.length > 5 ? `It led to ${effects.length} events, first` : "It led to"),
      make("ol", {}, ...effects.slice(0, 5).map((event) => this.row(event))),
    ]));
    if (hadFocus) byId("chain").querySelector('[aria-current="true"]').focus();
  }
}
