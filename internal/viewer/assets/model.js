// The snapshot's data, indexed, and the helpers that every panel uses.
// IDs are strings throughout: they do not fit in a number.

const $ = id => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const leaks = data.leaks.leaks;

// Each object by ID, with its links in and out.
const objects = new Map(data.graph.nodes.map(n => [n.object.id, { ...n, ...n.object, in: [], out: [] }]));
for (const link of data.graph.links) {
  if (link.kind === "unowned(unsafe)") link.kind = "unsafe"; // also its CSS class
  objects.get(link.from).out.push(link);
  objects.get(link.to).in.push(link);
}

const states = ["Live", "Deiniting", "Deinited", "Freed", "Dead"];
const countedKinds = ["strong", "unowned", "weak"];
const inState = (thing, state) => thing.state === state;

// fill gives an element attributes, listeners ("on…") and children. A string
// child becomes a text node, so no name is ever parsed as markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS($("graph").namespaceURI, tag), attributes, children);

function show(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const number = n => n.toLocaleString("en-US");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const times = n => (n > 1 ? ` ×${number(n)}` : "");
const clip = (text, length) => (text.length > length ? text.slice(0, length - 1) + "…" : text);
const arrows = path => path.text.replaceAll(" -> ", " →\u00a0").replaceAll("captured ", "captured\u00a0");
const shape = field => field.replace(/\[\d+\]/g, "[…]");
const references = links => links.reduce((sum, link) => sum + link.count, 0);
const faint = (...children) => html("p", { class: "faint" }, children);
const badge = text => html("span", { class: "badge " + text.replaceAll(" ", "-") }, text);

function size(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 6);
  return power ? `${(bytes / 1024 ** power).toFixed(1)} ${" KMGTPE"[power]}iB` : `${bytes} B`;
}

const totalText = total => `${counted(total.objects, "object")}, ${size(total.bytes)}` + (total.offHeap ? ` + ${size(total.offHeap)} off heap` : "");

// stackView shows a stack's innermost call, and opens to show the rest.
function stackView(stack) {
  if (!stack?.length) return faint("at an unknown place");
  const base = path => path.slice(path.lastIndexOf("/") + 1);
  return html("details", { class: "mono" },
    html("summary", {}, `${base(stack[0].file)}:${stack[0].line} `, html("span", { class: "faint" }, base(stack[0].function))),
    stack.map(f => html("div", {}, `${f.file}:${f.line} ${base(f.function)}`)));
}

function countTiles(labels, values, before = values) {
  return html("div", { class: "counts" }, labels.map((label, i) =>
    html("div", { class: values[i] === before[i] ? "count" : "count changed" }, html("b", {}, String(values[i])), label)));
}
