// The list of leaks and types on the left, and the inspector on the right.

const maxRows = 200;   // in one list; the filter reaches the rest
const maxMembers = 30; // objects under a row, or references in the inspector

let openRow = null; // the leak or type whose objects are listed

function objectLink(id, text = id) {
  if (!objects.has(id)) return html("div", { class: "mono faint", title: "Not in this page" }, text);
  return html("a", { class: "mono", href: id, "aria-current": id === location.hash }, text);
}

function row(item, total, members, ...content) {
  const open = item === openRow;
  const onclick = () => {
    openRow = open ? null : item;
    const id = members().find(id => objects.has(id));
    if (!open && id) select(id);
    drawLists();
    document.querySelector(".row[aria-expanded=true]")?.focus();
  };
  const listed = open ? members().slice(0, maxMembers) : [];
  return [
    html("button", { class: "row", "aria-expanded": open, onclick }, content),
    open && html("div", { class: "members" }, listed.map(id => objectLink(id)), total > listed.length && faint(`and ${number(total - listed.length)} more`)),
  ];
}

const leakRow = leak => row(leak, leak.count, () => leak.examples,
  html("span", { class: "split" }, badge(leak.kind ?? "uncounted"), html("b", {}, times(leak.count))),
  html("code", {}, leak.kind === "root cycle" ? arrows(leak.path) : leak.type),
  leak.total && html("span", { class: "faint" }, totalText(leak.total)));

const typeRow = t => row(t, t.total.objects,
  () => [...objects.values()].filter(o => o.type === t.type && o.state === t.state).map(o => o.id),
  html("span", { class: "split" }, html("span", {}, t.type, " ", stateNote(t) && badge(stateNote(t))),
    html("span", { class: "faint" }, `${number(t.total.objects)} · ${size(t.total.bytes + t.total.offHeap)}`)));

function list(id, title, items, view, empty) {
  return html("div", { id }, html("h3", {}, title), items.slice(0, maxRows).map(view),
    items.length > maxRows && faint(`and ${number(items.length - maxRows)} more: use the filter`),
    !items.length && faint(empty));
}

function drawLists() {
  const query = $("search").value.trim().toLowerCase();
  const matches = item => (item.type + " " + (item.path?.text ?? "")).toLowerCase().includes(query);
  const ids = query ? [...objects.keys()].filter(id => id.includes(query)) : [];
  const noLeaks = data.headersOnly ? "A headers-only snapshot cannot show leaks." : query ? "None match." : "No leaks.";
  show($("lists"),
    (ids.length > 0 || query.startsWith("#")) && list("found", "Objects", ids, id => html("p", {}, objectLink(id, `${id} ${objects.get(id).label}`)), notInPage(query)),
    list("leaks", "Leaks", [...leaks, ...data.leaks.uncounted].filter(matches), leakRow, noLeaks),
    list("types", "Types", data.heap.types.filter(matches), typeRow, query ? "None match." : "No objects."));
}

const notInPage = id => data.graph.omitted
  ? `${id} is not in this page. To add it, run: memgraph view FILE ${id.slice(1)}`
  : `There is no object ${id}.`;

const section = (title, ...items) => items.flat(Infinity).some(Boolean) && [html("h3", {}, title), items];
const item = (...children) => html("div", { class: "item" }, children);

const retainItem = (r, stack) => item(
  html("b", {}, r.kind + times(r.count)), r.token ? " held by C" : r.field ? [" in ", html("code", {}, r.field)] : "", stackView(stack));

function referenceItems(links, end, omitted) {
  // Like references share a line, which links to the first of them.
  const alike = [...Map.groupBy(links, link => JSON.stringify([link.kind, shape(link.field), objects.get(link[end]).type])).values()];
  const rest = omitted + references(alike.slice(maxMembers).flat());
  return [
    alike.slice(0, maxMembers).map(group => {
      const [link] = group;
      const other = objectLink(link[end], objects.get(link[end]).label);
      const field = html("code", {}, (group.length > 1 ? shape(link.field) : link.field) + times(references(group)));
      return html("div", { class: "split" },
        html("span", {}, end === "to" ? [field, " → ", other] : [other, /^\w/.test(link.field) && ".", field]),
        html("span", { class: "faint" }, link.kind));
    }),
    rest > 0 && faint(`and ${counted(rest, "more reference")}`),
  ];
}

function leakSection(leak) {
  return section(`${leak.kind}${times(leak.count)}`,
    leak.path && html("p", { class: "path mono" }, arrows(leak.path)),
    item(totalText(leak.total)),
    leak.kind !== "root cycle" && leak.holders.map(h =>
      item(`${counted(h.count, h.kind + " reference")} `, h.field ? ["in ", html("code", {}, h.field)] : h.token ? "held by C" : "from outside")),
    // A lone leak's retains are the selected object's own, which follow.
    leak.count > 1 && leak.retains.map(r => retainItem(r, r.stack)),
    leak.holds.slice(0, maxMembers).map(t => faint(`holds ${t.type}${times(t.total.objects)}`)),
    leak.heldCycles.slice(0, maxMembers).map(c => item(`holds a cycle${times(c.count)}: `, html("code", {}, arrows(c.path)))));
}

function drawInspector(o) {
  const history = data.histories[o.id];
  const leak = leaks.find(leak => leak.examples.includes(o.id));
  const outside = countedKinds.filter(kind => o.outside[kind]);
  const flags = [o.leaked && "leaked", o.inCycle && "in a cycle", inState(o, "Deinited") && "zombie", o.hasSideTable && "side table", o.immortal && "immortal"];
  show($("inspector"),
    html("h2", {}, o.type),
    html("p", { class: "mono faint" }, `${o.id} · ${size(o.size)}`, o.offHeap > 0 && ` + ${size(o.offHeap)} off heap`),
    html("p", {}, badge(o.state), flags.filter(Boolean).map(badge)),
    countTiles(countedKinds, countedKinds.map(kind => number(o[kind]))),
    !inState(o, "Live") && faint("As in Swift, strong reads 1 with no references left."),
    !data.headersOnly && html("p", { id: "reason" }, o.reason),
    leak && leakSection(leak),
    section("Its unreleased retains", history?.retains.map(r => retainItem(r, data.stacks[r.stack]))),
    section("Held by",
      outside.map(kind => html("div", { class: "split" }, html("span", {}, "outside the heap" + times(o.outside[kind])), html("span", { class: "faint" }, kind))),
      referenceItems(o.in, "from", o.omittedIn)),
    section("Holds", referenceItems(o.out, "to", o.omittedOut)),
    section("Allocated", history && stackView(data.stacks[history.allocated])),
    section("Count word", html("code", {}, "0x" + BigInt(o.word).toString(16).padStart(16, "0"))));
}
