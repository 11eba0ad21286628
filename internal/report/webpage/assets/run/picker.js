// The list of workloads, worst first, and its search.

function setUpPicker(workloads, pick) {
  const most = 100;
  const search = byId("search"), list = byId("workloads");
  const haystacks = workloads.map((workload) => `${workload.fullName} ${workload.badge}`.toLowerCase());
  let current, matches;

  const draw = () => {
    const query = search.value.trim().toLowerCase();
    const terms = query.split(/[\s*]+/);
    const exact = (workload) => workload.name.toLowerCase() === query;
    matches = workloads.filter((_, i) => terms.every((term) => haystacks[i].includes(term))).sort((a, b) => exact(b) - exact(a));
    fillList(list, matches.slice(0, most).map((workload) => make("li", {},
      make("button", { className: "row", title: workload.fullName, ariaCurrent: String(workload === current), onclick: () => pick(workload) },
        make("span", {}, workload.name), make("small", { className: workload.tone }, workload.badge)))));
    // The total has no full name, and is no workload.
    const count = matches.filter((workload) => workload.fullName).length;
    byId("matches").textContent = count === 0 ? "No workload matches."
      : matches.length > most ? `The worst of ${count}${query ? " found" : ""}` : `${count}${query ? " found" : ""}, worst first`;
  };

  search.oninput = draw;
  search.onkeydown = (event) => {
    if (event.key === "Enter" && matches.length > 0) pick(matches[0]);
    if (event.key === "ArrowDown") {
      event.preventDefault();
      list.querySelector("button")?.focus();
    }
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || workloads.length < 2) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
  setUpArrows(list);
  byId("picker").hidden = workloads.length < 2;
  byId("explorer").classList.toggle("several", workloads.length > 1);
  return (workload) => {
    current = workload;
    draw();
  };
}
