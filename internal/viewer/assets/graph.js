// The graph: which objects to draw around the selected one, and how.

const maxBoxes = 40;   // objects in one drawing
const maxArrows = 90;  // references in one drawing: layout time grows steeply with them
const maxFollowed = 8; // objects followed along a cycle or towards a root
const maxAlike = 4;    // more neighbours of one type than this are folded into a group
const openStep = 12;   // members that a click takes out of a group

const opened = new Map(); // how many members of each group the user has asked for

// neighbourhood returns the IDs and links to draw, and the groups that stand for others.
function neighbourhood(centre, depth) {
  const distance = new Map([[centre.id, 0]]);
  const drawn = new Set();
  const reach = (link, end, steps) => {
    drawn.add(link);
    if (!distance.has(link[end])) distance.set(link[end], steps);
  };
  const follow = (end, next) => {
    for (let link = next(centre), n = 1; link && n <= maxFollowed; link = next(objects.get(link[end])), n++) {
      reach(link, end, Math.min(n, depth));
    }
  };
  follow("to", o => o.out.find(link => link.inCycle));
  follow("from", o => o.in.find(link => link.keeps));
  // The root is drawn however far away it is.
  let gap = null;
  if (objects.has(centre.root) && !distance.has(centre.root)) {
    let [top, left] = [centre, centre.path?.length];
    for (let link; (link = top.in.find(link => link.keeps && drawn.has(link))); left--) top = objects.get(link.from);
    gap = { from: centre.root, to: top.id, text: left ? counted(left, "reference") : "a long path" };
    distance.set(centre.root, depth);
  }

  const groups = [];
  const folded = new Set(); // an object is in one group at most
  const budget = maxBoxes + [...opened.values()].reduce((a, b) => a + b, 0);
  for (const [id, steps] of distance) { // also visits what the loop adds
    if (steps >= depth) continue;
    for (const [side, end] of [["out", "to"], ["in", "from"]]) {
      const fresh = objects.get(id)[side].filter(link => !distance.has(link[end]) && !folded.has(link[end]));
      const keyOf = (kind, other) => JSON.stringify([id, side, kind, other.type, other.state]);
      const alike = Map.groupBy(fresh, link => keyOf(link.kind, objects.get(link[end])));
      const absent = Map.groupBy(others(objects.get(id), side), group => keyOf(group.kind, group));
      for (const key of new Set([...alike.keys(), ...absent.keys()])) {
        const [links, beyond] = [alike.get(key) ?? [], absent.get(key) ?? []];
        const many = links.length + references(beyond) > maxAlike;
        const wanted = opened.get(key) ?? (many ? 1 : links.length);
        // A group's first member is explored as an example of the rest.
        links.slice(0, wanted).forEach((link, i) => distance.size < budget && reach(link, end, i && many ? depth : steps + 1));
        if (many && groups.length < maxBoxes) {
          groups.push({ key, id, side, end, links, beyond });
          for (const link of links) folded.add(link[end]);
        }
      }
    }
  }
  for (const group of groups) group.links = group.links.filter(link => !distance.has(link[group.end]));
  for (const id of distance.keys()) {
    for (const link of objects.get(id).out) if (distance.has(link.to) && drawn.size < maxArrows) drawn.add(link);
  }
  return { ids: new Set(distance.keys()), drawn, gap, groups: groups.filter(group => group.links.length + group.beyond.length) };
}

const marks = o => classes(o.leaked && "leaked", o.inCycle && "cycle", stateClass(o.state));

const maxTitle = 230; // pixels

// diagram returns the boxes and arrows around centre.
function diagram(centre) {
  const { ids, drawn, groups, gap } = neighbourhood(centre, place.depth);
  const [boxes, arrows] = [[], []];
  const box = (key, name, suffix, detail, more) => {
    const title = fitText(name, "title", maxTitle) + suffix;
    const width = Math.max(textWidth(title, "title"), textWidth(detail, "mono")) + 22;
    boxes.push({ key, title, detail, width, height: detail ? 44 : 26, radius: detail ? 7 : 13, ...more });
  };
  const arrow = (from, to, text, kind) => arrows.push({ key: String(arrows.length), from, to, text, kind });
  const attach = (id, side, key, text, kind) => (side === "out" ? arrow(id, key, text, kind) : arrow(key, id, text, kind));
  const grouped = new Set(groups.flatMap(group => [...group.links, ...group.beyond]));
  const shown = [...ids].map(id => objects.get(id));

  for (const o of shown) {
    box(o.id, o.label, stateNote(o) && " · " + stateNote(o), o.id, { classes: marks(o), selected: o === centre, tip: o.type, act: () => select(o.id) });
  }
  for (const o of shown) {
    for (const link of o.out.filter(link => drawn.has(link))) {
      arrow(o.id, link.to, link.field + times(link.count), classes(arrowClass(link.kind), link.inCycle && "cycle"));
    }
    for (const [name, holders] of Map.groupBy(o.holders ?? [], h => (h.unknown ? "unknown" : "outside"))) {
      box(name + o.id, name, "", "", { classes: name, tip: name === "outside" ? "Go variables, channels or C" : "Outside the heap, or a field that the capture did not read" });
      for (const [kind, like] of Map.groupBy(holders, h => h.kind)) arrow(name + o.id, o.id, times(references(like)), kind);
    }
    for (const [side, omitted] of [["out", o.omittedOut], ["in", o.omittedIn]]) {
      const hidden = omitted - references(others(o, side).filter(group => grouped.has(group)))
        + references(o[side].filter(link => !drawn.has(link) && !grouped.has(link)));
      if (!hidden) continue;
      box(side + o.id, `${number(hidden)} more`, "", "", { classes: "omitted", tip: `${counted(hidden, "reference")} not drawn`, act: o !== centre && (() => select(o.id)) });
      attach(o.id, side, side + o.id, "", "omitted");
    }
  }
  if (gap) arrow(gap.from, gap.to, `… ${gap.text} …`, "strong gap");
  for (const { key, id, side, end, links, beyond } of groups) {
    const [like, member] = links.length ? [links[0], objects.get(links[0][end])] : [beyond[0], beyond[0]];
    const open = () => {
      opened.set(key, (opened.get(key) ?? 1) + openStep);
      drawGraph(centre);
    };
    box(key, member.label, ` ×${number(references([...links, ...beyond]))}`, links.length ? "click to open" : "not in this page",
      { classes: "group " + marks(member), stacked: true, tip: member.type, act: links.length > 0 && open });
    attach(id, side, key, shape(like.field), arrowClass(like.kind));
  }
  return [boxes, arrows];
}

const drawing = new Drawing($("graph"));

function drawGraph(centre) {
  const parts = diagram(centre);
  const plan = drawing.plan(...parts);
  const { boxes, arrows } = arrange(plan, ...parts);
  drawing.draw(plan, [arrows.map(arrowView), boxes.map(b => boxView(b,
    svg("text", { x: b.width / 2, y: b.detail ? 19 : 17 }, b.title),
    svg("text", { x: b.width / 2, y: 35, class: "detail" }, b.detail)))], centre.id);
}

show($("legend"), ["strong", "weak", "unowned", "unsafe", "cycle"].map(kind => legendLine(kind)),
  legendBox("leaked"), legendBox("zombie"), legendBox("gone", "side table"));
