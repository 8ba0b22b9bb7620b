// The arrows' shapes. Dagre aims an arrow at the middle of its box, which can
// take it under a neighbour, so each gets a port of its own on the side that
// faces the next rank, and leaves at a right angle.

const portGap = 26;  // between ports on one side, where there is room
const fixedBreadth = 26; // shared by the arrows that ask for one place
const ringGap = 4;   // between the selected box and its ring
const portStub = 9;  // straight line at a port, for the arrowhead to sit on

// route gives each arrow its SVG path, as d. The boxes are placed, and by key.
function route(boxes, all, rankdir) {
  const [along, across, depth, breadth] = rankdir === "TB" ? ["y", "x", "height", "width"] : ["x", "y", "width", "height"];
  const { loops = [], arrows = [] } = Object.groupBy(all, a => (a.from === a.to ? "loops" : "arrows"));
  const ends = arrows.flatMap(({ from, to, points, ports }) =>
    [[from, points[0], points[1]], [to, points.at(-1), points.at(-2)]].map(([key, port, next], i) =>
      ({ key, port, next, fixed: ports?.[i], side: Math.sign(next[along] - boxes.get(key)[along]) })));
  for (const side of Map.groupBy(ends, end => [end.side, end.key, end.fixed].join()).values()) {
    const { key, fixed } = side[0];
    const box = boxes.get(key);
    const middle = fixed === undefined ? box[across] : box[across] - box[breadth] / 2 + fixed;
    const gap = Math.min(portGap, (fixed === undefined ? box[breadth] - 12 : fixedBreadth) / side.length);
    side.sort((a, b) => a.next[across] - b.next[across]).forEach((end, i) => {
      end.port[along] = box[along] + end.side * (box[depth] / 2 + margin(box));
      end.port[across] = middle + (i - (side.length - 1) / 2) * gap;
    });
  }
  for (const a of arrows) a.d = curve(a.points, along, across);
  for (const a of loops) a.d = loop(boxes.get(a.from), a, along, across, breadth);
}

const margin = box => (box.selected ? ringGap + 1 : 0);
const point = p => `${p.x} ${p.y}`;

// curve joins points smoothly, parallel to the along axis at both ends, and
// never swings wider than the points do.
function curve(points, along, across) {
  const [before, tip] = points.slice(-2);
  const stops = [...points.slice(0, -1), { ...tip, [along]: tip[along] - Math.sign(tip[along] - before[along]) * portStub }];
  const chords = stops.slice(1).map((to, i) => (to[across] - stops[i][across]) / (to[along] - stops[i][along]));
  const slope = i => (chords[i - 1] * chords[i] > 0 ? 2 / (1 / chords[i - 1] + 1 / chords[i]) : 0);
  const handle = (i, reach) => point({ [along]: stops[i][along] + reach, [across]: stops[i][across] + reach * slope(i) });
  const bends = stops.slice(1).map((to, i) => {
    const reach = (to[along] - stops[i][along]) * 0.45;
    return `C${handle(i, reach)} ${handle(i + 1, -reach)} ${point(to)}`;
  });
  return `M${point(points[0])}${bends.join("")}L${point(tip)}`;
}

// loop draws a box's reference to itself, out to the label and back.
function loop(box, label, along, across, breadth) {
  const edge = box[across] + box[breadth] / 2 + margin(box);
  const at = (out, aside) => point({ [across]: edge + out * (label[across] - edge), [along]: box[along] + aside });
  return `M${at(0, -11)}C${at(1.3, -30)} ${at(1.3, 30)} ${at(0, 11)}`;
}
