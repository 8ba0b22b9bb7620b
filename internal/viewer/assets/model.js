// The snapshot's data, indexed, and the helpers that every panel uses.
// IDs are strings throughout: they do not fit in a number.

const leaks = data.leaks.leaks;

// Each object by ID, with its links in and out.
const objects = new Map(data.graph.nodes.map((n, i) => [n.object.id, { ...n, ...data.graph.details[i], ...n.object, in: [], out: [] }]));
for (const link of data.graph.links) {
  objects.get(link.from).out.push(link);
  objects.get(link.to).in.push(link);
}

// others returns the groups of references that join o to objects outside the page.
const others = (o, side) => (o.others ?? []).filter(group => Boolean(group.out) === (side === "out"));

const inState = (thing, state) => thing.state === state;
const shape = field => field.replace(/\[\d+\]/g, "[…]");
const references = links => links.reduce((sum, link) => sum + link.count, 0);

function stateNote(o) {
  if (inState(o, "Deinited")) return "zombie";
  if (inState(o, "Freed")) return "side table";
  return inState(o, "Live") ? "" : o.state.toLowerCase();
}

const maxName = 64; // characters of a name in a panel
const brief = text => shorten(text, t => t.length <= maxName);

// nameView shortens a long name, and keeps the whole as its tooltip.
const nameView = (text, tag = "span") => html(tag, { title: text.length > maxName ? text : undefined }, brief(text));

const pathText = path => path.text.split(" -> ").map((segment, i) =>
  [i > 0 && " →\u00a0", nameView(segment.replace(/^captured /, "captured\u00a0"))]);

function size(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 6);
  return power ? `${(bytes / 1024 ** power).toFixed(1)} ${" KMGTPE"[power]}iB` : `${bytes} B`;
}

const duration = seconds => (seconds < 120 ? `${Math.round(seconds)} s` : seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`);

// isUnseen tells whether references of a kind may be in a field that the capture did not read.
const isUnseen = (o, kind) => (o.holders ?? []).some(h => h.unknown && h.kind === kind);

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
