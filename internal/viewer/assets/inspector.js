// The inspector on the right: what the commands "why" and "leaks" say of the selected object.

const section = (title, ...items) => items.flat(Infinity).some(Boolean) && html("section", { "aria-label": title }, html("h3", {}, title), items);
const item = (...children) => html("div", { class: "item" }, children);
const pathView = (path, kind) => html("p", { class: classes("path mono", kind) }, pathText(path));

const retainItem = (r, stack = data.stacks[r.stack]) => item(
  html("b", {}, r.kind + times(r.count)), r.token ? " held by C" : r.field ? [" in ", nameView(r.field, "code")] : data.live || data.headersOnly ? " in no field that was read" : " in no field",
  r.oldestNanoseconds >= 1e9 && `, held for up to ${duration(r.oldestNanoseconds / 1e9)}`, stackView(stack));

const holderItem = h => item(`${counted(h.count, h.kind + " reference")} `,
  h.field ? ["in ", nameView(h.field, "code"), " ", objectLink(h.example)] : h.token ? "held by C"
    : h.perhaps ? ["held from outside the heap, or in a field that was not read: ", html("code", {}, h.perhaps)]
    : h.unknown ? "whose holder was not seen" : "held from outside the heap");

function referenceItems(o, side) {
  const end = side === "out" ? "to" : "from";
  // Like references share a line, which links to the first of them.
  const all = [...o[side].map(link => ({ ...objects.get(link[end]), ...link })), ...others(o, side)];
  const alike = [...Map.groupBy(all, r => JSON.stringify([r.kind, shape(r.field), r.type])).values()];
  const rest = (side === "out" ? o.omittedOut : o.omittedIn) - references(others(o, side)) + references(alike.slice(maxMembers).flat());
  return some(alike.slice(0, maxMembers), maxMembers, group => {
    const [r] = group;
    const other = r.id ? objectLink(r.id, nameView(r.label)) : nameView(r.label, "code");
    const field = html("code", {}, nameView(group.length > 1 ? shape(r.field) : r.field), times(references(group)));
    return html("div", { class: "split" },
      html("span", {}, side === "out" ? [field, " → ", other] : [other, /^[\p{L}\p{N}_]/u.test(r.field) && ".", field]),
      html("span", { class: "faint" }, r.kind));
  }, "reference", rest);
}

function leakSection(leak) {
  const cut = data.cuts[leaks.indexOf(leak)] ?? {};
  return section(`${kindOf(leak)}${times(leak.count)}`,
    !leak.kind && item(meanings.uncounted),
    leak.total && item(totalText(leak.total)),
    leak.kind === "held by an object" && item("reached by ", html("code", {}, pathText(leak.path))),
    leak.kind !== "root cycle" && some(leak.holders, maxMembers, holderItem, "holder", cut.holders),
    // A lone object's retains and allocation are its own, which follow.
    leak.kind && (leak.count > 1 || leak.kind === "root cycle") && [
      some(leak.retains, maxMembers, r => retainItem(r, r.stack), "retain site", cut.retains),
      some(leak.allocated, maxMembers, a => item(html("b", {}, `${number(a.count)} allocated`), stackView(a.stack)), "allocation site", cut.allocated)],
    some(leak.holds ?? [], maxMembers, t => faint("holds ", nameView(t.type), `: ${totalText(t.total)}`), "held type"),
    some(leak.heldCycles ?? [], maxMembers, c => item(`holds a cycle${times(c.count)}: `, html("code", {}, pathText(c.path))), "held cycle"));
}

// whyView is the way from a root to o, and the cycle that keeps it or will.
function whyView(o) {
  const root = objects.get(o.root);
  const fromOutside = data.histories[o.root]?.retains.filter(r => !r.field) ?? [];
  const tooLong = what => faint(`The ${what} is too long to work out for every object in the page. To see it, run: memgraph why FILE ${o.id.slice(1)}`);
  return html("div", { id: "why" },
    html("p", { id: "reason" }, o.reason.length > 3 * maxName && root ? o.reason.replace(root.label, () => brief(root.label)) : o.reason),
    o.leaked && section("Cycle", o.cycle ? pathView(o.cycle, "cycle") : tooLong("cycle"), o.uncollected && item(o.uncollected)),
    o.root && section("Path from the root", objectLink(o.root, root ? `${brief(root.label)} ${o.root}` : o.root),
      o.path ? pathView(o.path) : tooLong("path"), some(fromOutside, 5, r => retainItem(r), "retain site")),
    !o.leaked && o.inCycle && section("Cycle", html("p", {}, "It is also in a cycle, which will leak it unless it is broken."),
      o.cycle ? pathView(o.cycle, "cycle") : tooLong("cycle")));
}

// groupsOf returns the rows that have o as an example, or a cycle that o is on.
function groupsOf(o) {
  const cycle = new Set([o.id]);
  for (const id of cycle) for (const link of objects.get(id).out) if (link.inCycle) cycle.add(link.to);
  return [...leaks, ...data.leaks.uncounted].filter(leak => leak.examples.some(id => (leak.kind === "root cycle" ? cycle.has(id) : id === o.id)));
}

// extraText says which of an object's counts are not its numbers of references.
function extraText(o) {
  const extra = inState(o, "Freed") ? "" : inState(o, "Deinited") ? "weak has an extra 1" : "unowned and weak each have an extra 1";
  return `As in Swift, ${[!inState(o, "Live") && "strong reads 1 with no references left", extra].filter(Boolean).join(", and ")}.`;
}

function drawInspector(o) {
  const history = data.histories[o.id];
  const flags = [o.leaked && "leaked", o.inCycle && "in a cycle", inState(o, "Deinited") && "zombie", o.hasSideTable && "side table", o.immortal && "immortal",
    o.moved && "changed during the capture"];
  const sideTable = o.total.bytes - o.size;
  show($("inspector"),
    html("h2", {}, nameView(o.type)),
    o.type.length > maxName && html("details", {}, html("summary", { class: "faint" }, "The whole name"), html("code", {}, o.type)),
    html("p", { class: "mono faint", id: "size" }, `${o.id} · ${size(o.total.bytes)}`,
      sideTable > 0 && o.size > 0 && `, including its side table's ${size(sideTable)}`, o.offHeap > 0 && ` + ${size(o.offHeap)} off heap`),
    html("p", {}, badge(o.state), flags.filter(Boolean).map(badge)),
    countTiles(countedKinds, countedKinds.map(kind => number(o[kind]))),
    !o.immortal && html("p", { class: "faint", id: "extra" }, extraText(o)),
    whyView(o),
    history && section("Its unreleased retains", some(history.retains, maxMembers, r => retainItem(r), "retain site", history.moreRetains)),
    groupsOf(o).map(leakSection),
    section("Held by", (o.holders ?? []).map(holderItem), referenceItems(o, "in")),
    section("Holds", referenceItems(o, "out")),
    section("Allocated", history?.allocated > 0 && stackView(data.stacks[history.allocated])),
    section("Count word", html("code", {}, "0x" + BigInt(o.word).toString(16).padStart(16, "0"))));
}
