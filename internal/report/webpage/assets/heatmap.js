// Lets the reader sort and filter the heat map, and pick a cell by pointer or by arrow keys. The address holds all three.

const heat = byId("heat");
const heatHeads = [...heat.tHead.rows[0].cells];
// The page has them worst first.
const heatRows = [...heat.tBodies[0].rows];
const heatFilters = {
  "": "td",
  failures: ".never, .unplaced, td:has(.missed)",
  outages: ".never, .unplaced, td:has(.missed, .outage)",
  touched: "td:not(.untouched), td:has(.missed)",
};
let picked;

const workloadOf = (row) => row.cells[0].title;
const lossOf = (cell) => heatHeads[cell.cellIndex].textContent;
const rankOf = (cell) => Number(cell.dataset.rank);
const columnOf = (loss) => heatHeads.findIndex((head, i) => i > 0 && head.textContent === loss);
const shown = (elements) => [...elements].filter((element) => !element.hidden);

function sortRows(sort) {
  const column = columnOf(sort.replace(/^loss:/, ""));
  const rows = [...heatRows];
  if (sort === "name") rows.sort((a, b) => a.cells[0].textContent.localeCompare(b.cells[0].textContent, "en", { numeric: true }));
  else if (column > 0) rows.sort((a, b) => rankOf(b.cells[column]) - rankOf(a.cells[column]));
  heatHeads.forEach((head, i) => (head.ariaSort = sort === "name" ? (i === 0 ? "ascending" : null) : i === column ? "descending" : null));
  if (rows.some((row, i) => row.sectionRowIndex !== i)) heat.tBodies[0].append(...rows);
}

// A row or a column stays if it has a cell that is asked for.
function filterCells(search, show) {
  const terms = search.toLowerCase().split(/[\s*]+/);
  const columns = new Set([0]);
  for (const row of heatRows) {
    const named = terms.every((term) => `${workloadOf(row)} ${row.cells[0].textContent}`.toLowerCase().includes(term));
    const cells = named ? row.querySelectorAll(heatFilters[show]) : [];
    for (const cell of cells) columns.add(cell.cellIndex);
    row.hidden = cells.length === 0;
  }
  heatHeads.forEach((head, i) => {
    if (head.hidden === columns.has(i)) for (const row of heat.rows) row.cells[i].hidden = !columns.has(i);
  });
  byId("heat-count").textContent = `${shown(heatRows).length} of ${heatRows.length} workloads, ${columns.size - 1} of ${heatHeads.length - 1} losses`;
}

// The browser's own scrolling takes a cell under the sticky names for one in view.
function reveal(cell) {
  const frame = byId("heat-scroll");
  const [box, corner, { left, top }] = [cell, heatHeads[0], frame].map((element) => element.getBoundingClientRect());
  frame.scrollBy(
    Math.min(box.left - corner.right, Math.max(box.right - left - frame.clientWidth, 0)),
    Math.min(box.top - corner.bottom, Math.max(box.bottom - top - frame.clientHeight, 0)),
  );
}

function commandOf(cell) {
  const workload = cell.parentElement.cells[0].textContent;
  const quoted = /^[\w./-]+$/.test(workload) ? workload : `'${workload.replaceAll("'", "'\\''")}'`;
  const seeded = heatHeads[cell.cellIndex].dataset.command?.replace(/(?<= --seed )\d+$/, (first) => cell.dataset.seed ?? first);
  const command = make("div", { className: "command" }, make("code", {}, `${seeded} --workload ${quoted}`));
  setUpCopying(command);
  return command;
}

function pickCell(cell) {
  picked?.classList.remove("picked");
  picked?.removeAttribute("tabindex");
  picked = cell;
  if (!cell) return byId("cell").replaceChildren(make("p", { className: "note" }, "No workload matches."));
  cell.classList.add("picked");
  cell.tabIndex = 0;
  const label = [...cell.childNodes].map((part) => part.textContent).join(", ");
  byId("cell").replaceChildren(
    make("h3", {}, `${cell.parentElement.cells[0].textContent}, on losing ${lossOf(cell)}: ${label}`),
    byId("details").children[cell.dataset.detail].cloneNode(true),
    commandOf(cell),
  );
  reveal(cell);
}

// Whatever in the address is not on this page is passed over.
function drawHeatMap(view) {
  for (const id of ["search", "show", "sort"]) {
    byId(id).value = view[id] ?? "";
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  sortRows(byId("sort").value);
  filterCells(byId("search").value, byId("show").value);
  const cells = shown(heat.tBodies[0].rows).flatMap((row) => shown(row.cells).slice(1));
  const named = cells.find((cell) => workloadOf(cell.parentElement) === view.workload && lossOf(cell) === view.loss);
  // A sort asks for the top of the map, and anything else for the worst of it.
  const column = columnOf(byId("sort").value.replace(/^loss:/, ""));
  const top = cells.filter((cell) => !byId("sort").value || (column > 0 ? cell.cellIndex === column : cell.parentElement === cells[0].parentElement));
  pickCell(named ?? (top.length > 0 ? top : cells).reduce((worst, cell) => (rankOf(cell) > rankOf(worst) ? cell : worst), top[0] ?? cells[0]));
}

const heatControls = () => ({ search: byId("search").value, show: byId("show").value, sort: byId("sort").value });

function chooseCell(cell) {
  pickCell(cell);
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  writeView({ ...heatControls(), workload: workloadOf(cell.parentElement), loss: lossOf(cell) });
}

byId("heat-bar").oninput = (event) => {
  writeView(heatControls(), { push: event.target.id !== "search" });
  drawHeatMap(heatControls());
};

heat.onclick = (event) => {
  const cell = event.target.closest("td, thead th");
  if (cell?.matches("td")) return chooseCell(cell);
  if (!cell) return;
  byId("sort").value = cell.ariaSort ? "" : cell.cellIndex === 0 ? "name" : `loss:${cell.textContent}`;
  byId("sort").dispatchEvent(new Event("input", { bubbles: true }));
};

heat.onkeydown = (event) => {
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!move || event.altKey || event.metaKey) return;
  event.preventDefault();
  const rows = shown(heat.tBodies[0].rows);
  const row = rows[rows.indexOf(picked.parentElement) + move[0]];
  const next = row && shown(row.cells)[shown(picked.parentElement.cells).indexOf(picked) + move[1]];
  if (next?.matches("td")) chooseCell(next);
};

byId("sort").append(...heatHeads.slice(1).map(({ textContent }) => new Option(`Worst on losing ${textContent}`, `loss:${textContent}`)));
heat.style.setProperty("--names", `min(36vw, ${Math.min(Math.max(12, ...heatRows.map((row) => row.cells[0].textContent.length)), 36)}ch)`);
byId("heat-bar").hidden = false;
onView(drawHeatMap);
addEventListener("resize", () => picked && reveal(picked));
// Objectives stand above the map, and would hide a view that was sent.
if (Object.keys(readView()).some((key) => ["search", "show", "sort", "workload"].includes(key))) byId("map").scrollIntoView({ block: "nearest" });
