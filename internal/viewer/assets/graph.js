// The drawing: which objects to show around the selected one, their layout by
// dagre, and panning and zooming.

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

  const groups = [];
  const folded = new Set(); // an object is in one group at most
  const budget = maxBoxes + [...opened.values()].reduce((a, b) => a + b, 0);
  for (const [id, steps] of distance) { // also visits what the loop adds
    if (steps >= depth) continue;
    for (const [side, end] of [["out", "to"], ["in", "from"]]) {
      const fresh = objects.get(id)[side].filter(link => !distance.has(link[end]) && !folded.has(link[end]));
      const alike = Map.groupBy(fresh, link => {
        const other = objects.get(link[end]);
        return JSON.stringify([id, side, link.kind, other.type, other.state]);
      });
      for (const [key, links] of alike) {
        const wanted = opened.get(key) ?? (links.length > maxAlike ? 1 : links.length);
        // A group's first member is explored as an example of the rest.
        links.slice(0, wanted).forEach((link, i) => distance.size < budget && reach(link, end, i && links.length > maxAlike ? depth : steps + 1));
        if (links.length > maxAlike && groups.length < maxBoxes) {
          groups.push({ key, id, side, end, links });
          for (const link of links) folded.add(link[end]);
        }
      }
    }
  }
  for (const group of groups) group.links = group.links.filter(link => !distance.has(link[group.end]));
  for (const id of distance.keys()) {
    for (const link of objects.get(id).out) if (distance.has(link.to) && drawn.size < maxArrows) drawn.add(link);
  }
  return { ids: new Set(distance.keys()), drawn, groups: groups.filter(group => group.links.length) };
}

function marks(o) {
  return [o.leaked && "leaked", o.inCycle && "cycle", inState(o, "Deinited") && "zombie",
    (inState(o, "Freed") || inState(o, "Dead")) && "gone"].filter(Boolean).join(" ");
}

function stateNote(o) {
  if (inState(o, "Deinited")) return "zombie";
  if (inState(o, "Freed")) return "side table";
  return inState(o, "Live") ? "" : o.state.toLowerCase();
}

// diagram returns the boxes and arrows around centre as a dagre graph.
function diagram(centre) {
  const { ids, drawn, groups } = neighbourhood(centre, Number($("depth").value));
  const g = new dagre.graphlib.Graph({ multigraph: true });
  const box = (key, title, detail, more) => {
    title = clip(title, 28);
    g.setNode(key, { title, detail, width: Math.max(title.length * 7.6, detail.length * 6.4) + 22, height: detail ? 44 : 26, ...more });
  };
  const arrow = (from, to, text, kind) => {
    text = clip(text, 24);
    g.setEdge(from, to, { text, kind, width: text.length * 7, height: text ? 14 : 0, labelpos: "c" }, String(g.edgeCount()));
  };
  const attach = (id, side, key, text, kind) => (side === "out" ? arrow(id, key, text, kind) : arrow(key, id, text, kind));
  const grouped = new Set(groups.flatMap(group => group.links));

  for (const o of [...ids].map(id => objects.get(id))) {
    box(o.id, [o.label, stateNote(o)].filter(Boolean).join(" · "), o.id,
      { classes: marks(o) + (o === centre ? " selected" : ""), selected: o === centre, tip: o.type, act: () => select(o.id) });
  }
  for (const o of [...ids].map(id => objects.get(id))) {
    for (const link of o.out.filter(link => drawn.has(link))) {
      arrow(o.id, link.to, link.field + times(link.count), link.kind + (link.inCycle ? " cycle" : ""));
    }
    const outside = countedKinds.filter(kind => o.outside[kind]);
    if (outside.length) box("outside" + o.id, "outside", "", { classes: "outside", tip: "Go variables, channels or C" });
    for (const kind of outside) arrow("outside" + o.id, o.id, times(o.outside[kind]), kind);
    for (const [side, omitted] of [["out", o.omittedOut], ["in", o.omittedIn]]) {
      const hidden = omitted + references(o[side].filter(link => !drawn.has(link) && !grouped.has(link)));
      if (!hidden) continue;
      box(side + o.id, `${number(hidden)} more`, "", { classes: "omitted", tip: `${counted(hidden, "reference")} not drawn`, act: o !== centre && (() => select(o.id)) });
      attach(o.id, side, side + o.id, "", "omitted");
    }
  }
  for (const { key, id, side, end, links } of groups) {
    const member = objects.get(links[0][end]);
    const act = () => {
      opened.set(key, (opened.get(key) ?? 1) + openStep);
      drawGraph(centre);
    };
    box(key, member.label + times(links.length), "click to open", { classes: "group " + marks(member), tip: member.type, act });
    attach(id, side, key, shape(links[0].field), links[0].kind);
  }
  return g;
}

function boxView(key, b) {
  const rect = (grow, more) => svg("rect", { x: -b.width / 2 - grow, y: -b.height / 2 - grow, width: b.width + 2 * grow, height: b.height + 2 * grow, rx: (b.detail ? 7 : 13) + grow, ...more });
  const button = b.act && { tabindex: 0, role: "button", onclick: b.act, onkeydown: e => (e.key === "Enter" || e.key === " ") && b.act() };
  return svg("g", { class: "node " + b.classes, "data-key": key, transform: `translate(${b.x} ${b.y})`, ...button },
    svg("title", {}, b.tip),
    b.classes.startsWith("group") && rect(0, { transform: "translate(4 4)" }),
    rect(0), rect(ringGap, { class: "ring" }),
    svg("text", { y: b.detail ? -3 : 4 }, b.title),
    svg("text", { y: 13, class: "detail" }, b.detail));
}

const arrowView = a => svg("g", { class: "edge " + a.kind },
  svg("path", { d: a.d }), a.text && svg("text", { x: a.x, y: a.y + 4 }, a.text));

const camera = { x: 0, y: 0, scale: 1, drawing: null };
const scaleToFit = ({ width, height }) => Math.min($("graph").clientWidth / width, $("graph").clientHeight / height);

function drawGraph(centre) {
  // Lay it out both ways, and keep the one that can be drawn larger.
  const [g] = ["TB", "LR"].map(rankdir => {
    const g = diagram(centre);
    g.setGraph({ rankdir, nodesep: 26, edgesep: 22, ranksep: rankdir === "LR" ? 56 : 68, marginx: 20, marginy: 14 });
    dagre.layout(g);
    return g;
  }).sort((a, b) => scaleToFit(b.graph()) - scaleToFit(a.graph()));
  route(g);
  show($("scene"), g.edges().map(e => arrowView(g.edge(e))), g.nodes().map(key => boxView(key, g.node(key))));
  camera.drawing = { ...g.graph(), centre: g.node(centre.id) };
  fit(0.6);
}

// fit shows the whole drawing or, if that needs less than leastScale, its centre.
function fit(leastScale = 0) {
  if (!camera.drawing) return;
  const { width, height, centre } = camera.drawing;
  const scale = Math.max(Math.min(scaleToFit(camera.drawing), 1.25), leastScale);
  const offset = (room, extent, focus) => extent * scale <= room + 1
    ? (room - extent * scale) / 2
    : Math.min(0, Math.max(room - extent * scale, room / 2 - focus * scale));
  moveCamera(offset($("graph").clientWidth, width, centre.x), offset($("graph").clientHeight, height, centre.y), scale);
}

function moveCamera(x, y, scale) {
  Object.assign(camera, { x, y, scale });
  $("scene").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
}

function zoom(factor, x = $("graph").clientWidth / 2, y = $("graph").clientHeight / 2) {
  factor = Math.min(Math.max(camera.scale * factor, 0.05), 4) / camera.scale;
  moveCamera(x - (x - camera.x) * factor, y - (y - camera.y) * factor, camera.scale * factor);
}

function setUpGraph() {
  $("graph").addEventListener("wheel", e => {
    e.preventDefault();
    const { left, top } = $("graph").getBoundingClientRect();
    zoom(Math.exp(-e.deltaY / 500), e.clientX - left, e.clientY - top);
  }, { passive: false });
  $("graph").addEventListener("pointermove", e => e.buttons && moveCamera(camera.x + e.movementX, camera.y + e.movementY, camera.scale));
  $("zoom-in").onclick = () => zoom(1.25);
  $("zoom-out").onclick = () => zoom(0.8);
  $("fit").onclick = () => fit();
  addEventListener("resize", () => fit(0.6));

  const line = (classes, text) => html("span", {}, svg("svg", { width: 34, height: 10, class: "edge " + classes }, svg("path", { d: "M0 5H33" })), text);
  const swatch = (classes, text) => html("span", {}, svg("svg", { width: 18, height: 12, class: "node " + classes }, svg("rect", { width: 18, height: 12, rx: 3 })), text);
  show($("legend"), line("strong", "strong"), line("weak", "weak"), line("unowned", "unowned"), line("unsafe", "unsafe"), line("cycle", "cycle"),
    swatch("leaked", "leaked"), swatch("zombie", "zombie"), swatch("gone", "side table"));
}
