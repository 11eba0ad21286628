// What every report shares. A page's scripts are joined into one module, so they see each other's names.

const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, so nothing of a user's is ever parsed as markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function setUpTheme() {
  const button = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const show = (dark) => {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    button.textContent = dark ? "Light" : "Dark";
    button.ariaLabel = `Use the ${dark ? "light" : "dark"} theme`;
    dispatchEvent(new Event("themechange"));
  };
  button.onclick = () => show(document.documentElement.dataset.theme !== "dark");
  system.onchange = () => show(system.matches);
  button.hidden = false;
  show(system.matches);
}

function setUpCopying(command) {
  const code = command.querySelector("code");
  const button = make("button", {}, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A mail client's viewer may keep the clipboard from us.
      button.textContent = "Selected";
    }
  };
  command.append(button);
}

setUpTheme();
document.querySelectorAll(".command").forEach(setUpCopying);
