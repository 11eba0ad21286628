// Lets the reader pick a cell of the heat map, by pointer or by arrow keys, and search its rows.

const heat = byId("heat");
const heatRows = [...heat.tBodies[0].rows];
let picked;

function pickCell(cell) {
  picked?.classList.remove("picked");
  picked?.removeAttribute("tabindex");
  picked = cell;
  cell.classList.add("picked");
  cell.tabIndex = 0;
  const loss = heat.tHead.rows[0].cells[cell.cellIndex];
  const workload = cell.parentElement.cells[0].textContent;
  const quoted = /^[\w./-]+$/.test(workload) ? workload : `'${workload.replaceAll("'", "'\\''")}'`;
  const command = make("div", { className: "command" }, make("code", {}, `${loss.dataset.command} --workload ${quoted}`));
  setUpCopying(command);
  byId("cell").replaceChildren(
    make("h3", {}, `${workload}, on losing ${loss.textContent}: ${cell.textContent}`),
    byId("details").children[cell.dataset.detail].cloneNode(true),
    command,
  );
}

heat.onclick = (event) => {
  if (!event.target.matches("td")) return;
  pickCell(event.target);
  picked.focus();
};

heat.onkeydown = (event) => {
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!move) return;
  event.preventDefault();
  const rows = heatRows.filter((row) => !row.hidden);
  const next = rows[rows.indexOf(picked.parentElement) + move[0]]?.cells[picked.cellIndex + move[1]];
  if (!next?.matches("td")) return;
  pickCell(next);
  next.focus();
};

byId("search").hidden = heatRows.length < 2;
byId("search").oninput = (event) => {
  const terms = event.target.value.toLowerCase().split(/[\s*]+/);
  for (const row of heatRows) row.hidden = !terms.every((term) => row.cells[0].title.toLowerCase().includes(term));
  pickWorstCell();
};

function pickWorstCell() {
  const sorts = [".never", ".heat-4", ".heat-3", ".heat-2", ".heat-1", ".heat-0", ""];
  const worst = sorts.map((sort) => heat.querySelector(`tr:not([hidden]) td${sort}`)).find(Boolean);
  if (worst) pickCell(worst);
  else byId("cell").replaceChildren(make("p", { className: "note" }, "No workload matches."));
}

pickWorstCell();
