// The lists of leaks and types on the left.

const maxRows = 200;   // in one list; the filter reaches the rest
const maxMembers = 30; // objects under a row, or references in the inspector

const rows = [...leaks, ...data.leaks.uncounted, ...data.heap.types]; // place.row is an index here

function objectLink(id, text = id) {
  if (!objects.has(id)) return html("span", { class: "mono faint", title: notInPage(id) }, text);
  const onclick = e => {
    if (e.ctrlKey || e.metaKey || e.shiftKey) return;
    e.preventDefault();
    select(id);
  };
  return html("a", { class: "mono", href: id, "data-key": id, "aria-current": id === place.id, onclick }, text);
}

function row(item, total, members, ...content) {
  const index = rows.indexOf(item);
  const open = index === place.row;
  const onclick = () => {
    const id = !open && members().find(id => objects.has(id));
    if (id) select(id, { row: index });
    else amend({ row: open ? -1 : index }), drawLists();
  };
  const listed = open ? members().slice(0, maxMembers) : [];
  return [
    html("button", { class: "row", "data-key": "row" + index, "aria-expanded": open, onclick }, content),
    open && html("div", { class: "members" }, listed.map(id => objectLink(id)), andMore(total - listed.length, item.kind === "root cycle" ? "cycle" : "object")),
  ];
}

// What each kind of row means.
const meanings = {
  "root cycle": "They hold each other, and nothing else holds them.",
  "zombie": "It is deinited, and unowned references keep its storage.",
  "side table": "It is freed, and weak references keep its side table.",
  "held from outside": "A strong reference that is in no object's field holds it.",
  "held by an object": "An object that is meant to stay holds it.",
  "holder unknown": "The snapshot cannot tell what keeps it.",
  "in deinit": "Its Deinit has not returned.",
  "uncounted": "Fields hold more references than were counted: a handle was stored without Retain, or released through a copy.",
};
const kindOf = leak => leak.kind ?? "uncounted";

const leakRow = leak => row(leak, leak.count, () => leak.examples,
  html("span", { class: "split" }, badge(kindOf(leak)), html("b", {}, times(leak.count))),
  leak.kind === "root cycle" ? html("code", {}, pathText(leak.path)) : nameView(leak.type, "code"),
  html("span", { class: "meaning" }, meanings[kindOf(leak)]),
  leak.total && html("span", { class: "faint" }, totalText(leak.total)));

const typeRow = t => row(t, t.total.objects,
  () => [...objects.values()].filter(o => o.type === t.type && o.state === t.state).map(o => o.id),
  html("span", { class: "split" }, html("span", {}, nameView(t.type), " ", stateNote(t) && badge(stateNote(t))),
    html("span", { class: "faint" }, `${number(t.total.objects)} · ${size(t.total.bytes)}`)),
  t.total.offHeap > 0 && html("span", { class: "faint off-heap" }, `+ ${size(t.total.offHeap)} off heap`));

function list(id, title, items, view, empty) {
  return html("div", { id }, html("h3", {}, title), items.slice(0, maxRows).map(view),
    items.length > maxRows && faint(`and ${number(items.length - maxRows)} more: use the filter`),
    !items.length && faint(empty));
}

function drawLists() {
  const query = place.filter.trim().toLowerCase();
  const matches = item => (item.type + " " + (item.path?.text ?? "")).toLowerCase().includes(query);
  const ids = query ? [...objects.keys()].filter(id => id.includes(query) || id === asID(query)).sort((a, b) => a.length - b.length) : [];
  const { unknown, unseen = [] } = data.leaks;
  const noLeaks = query ? "None match." : unseen.length ? "No leaks in what the snapshot could see." : "No leaks.";
  show($("lists"),
    (ids.length > 0 || /^#|^(0x)?\d[\da-f]{3,}$/.test(query)) && list("found", "Objects", ids, id => html("p", {}, objectLink(id, `${id} ${brief(objects.get(id).label)}`)), notInPage(asID(query))),
    list("leaks", "Leaks", [...leaks, ...data.leaks.uncounted].filter(matches), leakRow, noLeaks),
    unseen.length > 0 && html("div", { id: "unseen" }, html("h3", {}, "What the snapshot could not see"),
      unknown > 0 && html("p", {}, `What holds ${counted(unknown, "live object")} is unknown.`), unseen.map(sentence => html("p", {}, sentence))),
    list("types", "Types", data.heap.types.filter(matches), typeRow, query ? "None match." : "No objects."));
}

const notInPage = id => data.graph.omitted
  ? `${id} is not in this page. To add it, run: memgraph view FILE ${id.slice(1)}`
  : `There is no object ${id}.`;
