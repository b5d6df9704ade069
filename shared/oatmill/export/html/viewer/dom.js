// Building nodes. A string always becomes text, never markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function byId(id) {
  return document.getElementById(id);
}

function refill(node, ...children) {
  node.replaceChildren();
  return fill(node, {}, children);
}

// A button that drops a panel, until Escape or a click elsewhere.
function menu(label, ...children) {
  return html("details", { class: "menu" }, html("summary", {}, label), html("div", {}, children));
}

for (const type of ["click", "keydown"]) {
  addEventListener(type, ({ key, target }) => {
    for (const open of document.querySelectorAll(".menu[open]")) {
      if (type === "click" ? !open.contains(target) : key === "Escape") open.open = false;
    }
  });
}

function saveFile(name, blob) {
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function percent(share) {
  return `${Math.round(100 * share)}%`;
}
