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

  // With alone, there is no other workload for an event to be about.
  constructor(shared, own, chart, alone, choose) {
    const clusters = new Set(chart.bands.flatMap((band) => band.clusters));
    const borrowed = new Set(own.events.map((event) => event.id));
    const bearsOnIt = (event) => (event.particular ? alone || borrowed.has(event.id) : event.cluster < 0 || clusters.has(event.cluster) || clusters.size === 0);
    this.byId = new Map([...shared.events, ...own.events].map((event) => [event.id, event]));
    this.listed = [...shared.events.filter(bearsOnIt), ...own.events].filter((event) => !event.borrowed)
      .map((event) => this.byId.get(event.id)).sort((a, b) => a.id - b.id);
    this.delays = shared.events.filter((event) => event.delay);
    this.omitted = shared.omitted + own.omitted;
    this.choose = choose;
  }

  row(event, chosen) {
    return make("li", {}, make("button", { className: "row", ariaCurrent: String(event === chosen), onclick: () => this.choose(event.id) },
      make("time", {}, clock(event.at)),
      make("span", { className: event.delay ? "caution" : "" }, event.text, " ", make("span", { className: "component" }, event.component))));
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

  // All that led to an event, or to the turning points of a trouble, in order. A saved result can be edited, so a loop must not hang the page.
  chainOf(chosen) {
    const chain = new Set();
    const delays = this.delays.filter((delay) => delay.at <= (chosen.to ?? chosen.at));
    for (const id of chosen.sort ? chosen.events ?? [] : [chosen.id]) {
      for (let event = this.byId.get(id); event && !chain.has(event); event = this.byId.get(event.cause)) chain.add(event);
    }
    for (const delay of delays) chain.add(this.byId.get(delay.id));
    return [...chain].sort((a, b) => a.id - b.id);
  }

  // The edges of a shortage stand among its events, so that a wait which nothing ended shows too.
  linksOf(chosen) {
    const links = this.chainOf(chosen);
    if (links.length > EventLog.page) {
      const skipped = links.splice(1, links.length - EventLog.page);
      links.splice(1, 0, { at: skipped.at(-1).at, note: `${skipped.length} more causes; pick the next row to see them.`, className: "note" });
    }
    if (!isShortage(chosen)) return links;
    const className = `edge ${chosen.sort === "down" ? "bad" : "caution"}`;
    const end = chosen.open ? `Still ${chosen.sort} at the end of the run` : `${capitalised(chosen.sort)} until ${clock(chosen.to)}`;
    return [...links, { at: chosen.from, note: `${capitalised(chosen.sort)} from ${clock(chosen.from)}`, className }, { at: chosen.to, note: end, className }]
      .sort((a, b) => a.at - b.at);
  }

  drawChain(chosen) {
    const links = chosen ? this.linksOf(chosen) : [{ note: "Pick an event, a step or a change in the chart to see what led to it.", className: "note" }];
    // How long a shortage had to wait is of interest, and how long before it some cause lay is not.
    const since = chosen && isShortage(chosen) ? chosen.from : 0;
    const waits = links.map((link, i) => (i > 0 && links[i - 1].at >= 0 ? link.at - links[i - 1].at : 0));
    const most = Math.max(0, ...waits.filter((_, i) => links[i - 1]?.at >= since)), longest = most > 0 ? waits.lastIndexOf(most) : -1;
    // The waits that tell are those that take a real part of the whole.
    const telling = Math.max(...waits) / 25;
    const rows = links.flatMap((link, i) => [
      ...(waits[i] > telling || i === longest ? [make("li", { className: i === longest ? "wait longest" : "wait" }, `${lasting(waits[i])} later`)] : []),
      link.note ? make("li", { className: link.className }, link.note) : this.row(link, chosen),
    ]);
    const title = !chosen ? "Chain of causes" : `Why: ${chosen.sort ? troubleLabel(chosen) : chosen.text}`;
    Object.assign(byId("chain-title"), { textContent: title, title });
    byId("zoom-chain").disabled = !chosen;

    const hadFocus = byId("links").contains(document.activeElement);
    const stop = fillList(byId("chain"), rows);
    const effects = this.listed.filter((event) => chosen?.id && event.cause === chosen.id);
    byId("effects").replaceChildren(...(effects.length === 0 ? [] : [
      make("h3", {}, effects.length > 5 ? `It led to ${effects.length} events, first` : "It led to"),
      make("ol", {}, ...effects.slice(0, 5).map((event) => this.row(event))),
    ]));
    // The root cause is in sight, unless the reader is at work further down the chain.
    byId("links").scrollTop = 0;
    if (!hadFocus) return;
    stop?.focus({ preventScroll: true });
    scrollWithin(byId("links"), stop);
  }
}

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const troubleLabel = (trouble) => `${trouble.text} at ${lasting(trouble.from)}`;
