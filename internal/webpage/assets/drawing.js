// A drawing of boxes and arrows: their layout by dagre, their look and their legend.
//
// A box is {key, width, height} and an arrow is {key, from, to, text, kind}. An arrow
// may have ports, [from, to]: how far below the top of each box it is to be attached,
// in a drawing that runs from left to right. It then needs no label.

const style = getComputedStyle(document.documentElement);
const fonts = {
  title: `600 13px ${style.getPropertyValue("--sans")}`,
  bold: `700 12px ${style.getPropertyValue("--sans")}`,
  mono: `12px ${style.getPropertyValue("--mono")}`,
};
const readable = 0.9; // the least scale at which labels can be read
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = fonts[font];
  return Math.ceil(ruler.measureText(text).width);
}

const fitText = (text, font, width) => shorten(text, t => textWidth(t, font) <= width);

const arrowheads = {
  strong: "M0 0L10 5L0 10z", cycle: "M0 0L10 5L0 10z", borrowed: "M1 1L9 5L1 9",
  weak: "M1 1L9 5L1 9z", unowned: "M1 5L5 1.5L9 5L5 8.5z", unsafe: "M1 1L9 9M1 9L9 1",
};

const arrowClass = kind => (kind === "unowned(unsafe)" ? "unsafe" : kind);

class Drawing {
  #plan = null;
  #centre = null;

  // The element is an empty SVG. Its tools are the buttons zoom-in, zoom-out and fit.
  constructor(element, { largest = 1.25, onResize } = {}) {
    this.largest = largest;
    this.scene = svg("g", { id: "scene" });
    element.append(svg("defs", {}, Object.entries(arrowheads).map(([kind, d]) => svg("marker", {
      id: "tip-" + kind, viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 11, markerHeight: 11, markerUnits: "userSpaceOnUse", orient: "auto",
    }, svg("path", { d })))), this.scene);
    this.camera = new Camera(element, this.scene, () => {
      onResize?.();
      this.fit();
    });
    element.addEventListener("focusin", e => {
      const box = e.target.matches(":focus-visible") && this.#plan?.boxes.get(e.target.dataset.key);
      if (box) this.camera.reveal(box);
    });
    $("zoom-in").onclick = () => this.camera.zoom(1.25);
    $("zoom-out").onclick = () => this.camera.zoom(0.8);
    $("fit").onclick = () => {
      this.fit(0);
      this.camera.moved = true;
    };
  }

  // plan finds places for boxes and arrows both ways, and returns the way that can be
  // drawn larger. A bias above 1 favours left to right, if that is readable.
  // With anyHeight, the caller will make the element as high as the drawing needs.
  plan(boxes, arrows, { bias = 1, anyHeight = false, ...options } = {}) {
    this.camera.measure();
    const [down, across] = ["TB", "LR"].map(direction => layOut(boxes, arrows, direction, options));
    const scale = plan => Math.min(anyHeight ? this.camera.room.width / plan.width : this.camera.scaleToFit(plan), this.largest);
    return scale(across) * (scale(across) < readable ? 1 : bias) > scale(down) ? across : down;
  }

  // draw shows views of some of a plan's boxes and arrows, with the centre in sight.
  draw(plan, views, centre) {
    show(this.scene, views);
    const isNew = plan !== this.#plan;
    [this.#plan, this.#centre] = [plan, plan?.boxes.get(centre)];
    if (isNew) this.fit();
    else if (this.#centre && !this.camera.moved) this.camera.reveal(this.#centre);
  }

  fit(least = readable) {
    this.camera.fit(this.#plan ?? { width: 1, height: 1 }, this.#centre ?? { x: 0, y: 0 }, least, this.largest);
  }
}

// attached returns an arrow with either its ports or its label, as the direction allows.
function attached(arrow, rankdir) {
  const ports = rankdir === "LR" && arrow.from !== arrow.to ? arrow.ports : undefined;
  return { ...arrow, ports, text: ports ? "" : fitText(arrow.text, "mono", 170) };
}

function layOut(boxes, arrows, rankdir, options) {
  const g = new dagre.graphlib.Graph({ multigraph: true });
  g.setGraph({ rankdir, nodesep: 26, edgesep: rankdir === "LR" ? 16 : 22, ranksep: rankdir === "LR" ? 56 : 68, marginx: 14, marginy: 14 });
  for (const { key, width, height } of boxes) g.setNode(key, { width, height });
  for (const arrow of arrows) {
    const { text } = attached(arrow, rankdir);
    g.setEdge(arrow.from, arrow.to, { width: textWidth(text, "mono"), height: text ? 14 : 0, labelpos: "c" }, arrow.key);
  }
  dagre.layout(g, options);
  const places = new Map(g.nodes().map(key => [key, g.node(key)]));
  if (rankdir === "LR" && arrows.some(arrow => arrow.ports)) {
    // So that no arrow cuts a box, a column has one width, and arrows cross it level.
    const columns = Map.groupBy(places.values(), box => Math.round(box.x));
    for (const column of columns.values()) {
      const width = Math.max(...column.map(box => box.width));
      for (const box of column) box.width = width;
    }
    for (const e of g.edges().filter(e => e.v !== e.w)) {
      const { points } = g.edge(e);
      const heading = Math.sign(points.at(-1).x - points[0].x);
      const across = ({ x, y }) => (columns.get(Math.round(x)) ?? []).slice(0, 1).flatMap(({ width }) => [-1, 1].map(side => ({ x: x + side * heading * width / 2, y })));
      g.edge(e).points = [points[0], ...points.slice(1, -1).flatMap(across), points.at(-1)];
    }
  }
  return { ...g.graph(), boxes: places, arrows: new Map(g.edges().map(e => [e.name, g.edge(e)])) };
}

// arrange puts some of a plan's boxes and arrows in their places. A box may be less
// high than the plan allows.
function arrange(plan, boxes, arrows) {
  const placed = new Map(boxes.map(box => {
    const { x, y, width, height } = plan.boxes.get(box.key);
    return [box.key, { ...box, x, y: y - (height - box.height) / 2, width }];
  }));
  arrows = arrows.map(arrow => ({ ...structuredClone(plan.arrows.get(arrow.key)), ...attached(arrow, plan.rankdir) }));
  route(placed, arrows, plan.rankdir);
  return { boxes: [...placed.values()], arrows };
}

// boxView draws a placed box, whose content is measured from its top left corner.
function boxView(b, ...content) {
  const rect = (grow, more) => svg("rect", { x: -grow, y: -grow, width: b.width + 2 * grow, height: b.height + 2 * grow, rx: (b.radius ?? 7) + grow, ...more });
  const onkeydown = e => {
    if (e.key !== "Enter" && e.key !== " ") return;
    e.preventDefault();
    b.act();
  };
  return svg("g", { class: classes("node", b.classes, b.selected && "selected"), "data-key": b.key, transform: `translate(${b.x - b.width / 2} ${b.y - b.height / 2})`,
    ...(b.act && { tabindex: 0, role: "button", onclick: b.act, onkeydown }) },
  svg("title", {}, b.tip), b.stacked && rect(0, { transform: "translate(4 4)" }), rect(0), rect(ringGap, { class: "ring" }), content);
}

const arrowView = a => svg("g", { class: "edge " + a.kind },
  svg("path", { d: a.d }), a.ports && svg("circle", { cx: a.points[0].x, cy: a.points[0].y, r: 3 }), a.text && svg("text", { x: a.x, y: a.y + 4 }, a.text));

const legendLine = (kind, text = kind) => html("span", {}, svg("svg", { width: 34, height: 10, class: "edge " + kind }, svg("path", { d: "M0 5H33" })), text);
const legendBox = (kind, text = kind) => html("span", {}, svg("svg", { width: 18, height: 12, class: "node " + kind }, svg("rect", { width: 18, height: 12, rx: 3 })), text);
