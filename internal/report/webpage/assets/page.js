// What every report shares. A page's scripts are joined into one module, so they see each other's names.

const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, so nothing of a user's is ever parsed as markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// A mail client's viewer may refuse a page its storage and its history. The page works without.
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

// The theme is the reader's own and no part of a view, so the browser keeps it. Paper is always light.
function setUpTheme() {
  const key = "karmasim-theme", button = byId("theme"), root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  let chosen = ifAllowed(() => localStorage.getItem(key));
  const show = () => {
    const dark = (chosen ?? systemTheme()) === "dark" && !root.classList.contains("printing");
    root.dataset.theme = dark ? "dark" : "light";
    button.textContent = dark ? "Light" : "Dark";
    button.ariaLabel = `Use the ${dark ? "light" : "dark"} theme`;
    dispatchEvent(new Event("themechange"));
  };
  button.onclick = () => {
    const next = root.dataset.theme === "dark" ? "light" : "dark";
    // To choose the system's theme is to follow the system again.
    chosen = next === systemTheme() ? null : next;
    ifAllowed(() => (chosen ? localStorage.setItem(key, chosen) : localStorage.removeItem(key)));
    show();
  };
  system.onchange = show;
  button.hidden = false;
  show();
  return show;
}

function setUpPrinting(showTheme) {
  const folded = new Set();
  const setPrinting = (printing) => {
    for (const details of document.querySelectorAll("details:not([open])")) folded.add(details);
    for (const details of folded) details.open = printing;
    if (!printing) folded.clear();
    document.documentElement.classList.toggle("printing", printing);
    showTheme();
  };
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
}

// Without the clipboard, the reader copies the selection.
async function copyText(button, element) {
  getSelection().selectAllChildren(element);
  try {
    await navigator.clipboard.writeText(element.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
}

function setUpCopying(command) {
  const button = make("button", { onclick: () => copyText(button, command.querySelector("code")) }, "Copy");
  command.append(button);
}

// A view is what the reader has picked, as strings by name. It lives in the address's fragment, where anybody can edit it.
const readView = () => Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));

// With push, Back returns to the view before.
function writeView(view, { push } = {}) {
  const address = new URL(location);
  const fields = new URLSearchParams(Object.entries(view).filter(([, value]) => value));
  address.hash = String(fields).replace(/%2F|%2C|%40/g, decodeURIComponent);
  if (address.href !== location.href) ifAllowed(() => history[push ? "pushState" : "replaceState"](null, "", address));
  forgetCopiedLink();
}

// Draws the address's view now, and again after Back, a link or an edit.
function onView(draw) {
  for (const button of document.querySelectorAll(".copy-link")) {
    button.hidden = false;
    button.onclick = () => copyLink(button);
  }
  addEventListener("hashchange", () => {
    forgetCopiedLink();
    if (!byId(location.hash.slice(1))) draw(readView());
  });
  return draw(readView());
}

function copyLink(button) {
  forgetCopiedLink();
  const address = make("code", {}, location.href);
  const hint = location.protocol === "file:" && location.hash ? "Whoever is sent the file adds the part from # to its address." : "";
  button.parentElement.append(make("p", { id: "link", className: "note", role: "status" }, address, " ", hint));
  copyText(button, address);
}

function forgetCopiedLink() {
  byId("link")?.remove();
  for (const button of document.querySelectorAll(".copy-link")) button.textContent = "Copy link";
}

// A link to a part of the page would put that part's name in place of the view.
addEventListener("click", (event) => {
  const target = byId(event.target.closest?.('a[href^="#"]')?.hash.slice(1));
  if (!target) return;
  event.preventDefault();
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
});

setUpPrinting(setUpTheme());
document.querySelectorAll(".command").forEach(setUpCopying);
