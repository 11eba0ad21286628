// The list of workloads, worst first, and its search.

// These words find the workloads to which that happened, and never a part of a name.
const searchWords = {
  down: ["down "],
  degraded: ["degraded ", "down "],
  failed: ["failed "],
  requests: ["failed "],
  churn: ["excess churn"],
  "excess churn": ["excess churn"],
  "not recovered": ["not recovered"],
  "no downtime": ["no downtime"],
  "no pods": ["no pods"],
};

function findWorkloads(workloads, query) {
  const whole = workloads.filter((workload) => workload.fullName.toLowerCase() === query);
  if (query && whole.length > 0) return whole;
  const phrases = Object.keys(searchWords).filter((word) => word.includes(" "));
  const terms = query.match(new RegExp(`${phrases.join("|")}|\\S+`, "g")) ?? [];
  const isCalled = (workload, term) => `/${workload.fullName.toLowerCase()}`.endsWith(`/${term.split("/").pop()}`);
  const fits = (workload, term) => (Object.hasOwn(searchWords, term)
    ? isCalled(workload, term) || workload.badges.some((badge) => searchWords[term].some((start) => badge.startsWith(start)))
    : term.split(/[*/]/).every((part) => workload.key.toLowerCase().includes(part)));
  const found = workloads.filter((workload) => terms.every((term) => fits(workload, term)));
  const exact = new Set(found.filter((workload) => terms.some((term) => isCalled(workload, term))));
  return [...exact, ...found.filter((workload) => !exact.has(workload))];
}

function setUpPicker(workloads, pick, onSearch) {
  const most = 100;
  const search = byId("search"), list = byId("workloads");
  let current, matches;

  const draw = () => {
    const query = search.value.trim().toLowerCase();
    matches = findWorkloads(workloads, query);
    const stop = fillList(list, matches.slice(0, most).map((workload) => make("li", {},
      make("button", { className: "row", title: workload.fullName, ariaCurrent: String(workload === current), onclick: () => pick(workload) },
        make("span", {}, workload.name), make("small", { className: workload.tone }, workload.badges.join(", "))))));
    // The total has no full name, and is no workload.
    const count = matches.filter((workload) => workload.fullName).length;
    byId("matches").textContent = count === 0 ? "No workload matches."
      : matches.length > most ? `The worst of ${count}${query ? " found" : ""}` : `${count}${query ? " found" : ""}, worst first`;
    return stop;
  };

  search.oninput = () => {
    draw();
    list.scrollTop = 0;
    onSearch();
  };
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
    scrollWithin(list, draw());
  };
}
