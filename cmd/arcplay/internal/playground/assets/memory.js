// The drawing of a step's memory. Boxes that moved at every step would be hard to
// follow, so a run is divided into stretches, and one layout has room for all that a
// stretch draws.

const maxStretch = 300; // steps
const spareBoxes = 2;   // places that may stand empty at a stretch's fullest step

const drawing = new Drawing($("graph"), { largest: 1.5, onResize: () => redrawMemory() });
let redrawMemory = () => {};

// stretchesOf returns, for each step, the stretch that it is in.
function stretchesOf(run) {
  let stretch, seen, fullest;
  return run.steps.map((step, at) => {
    const ids = (step.objects ?? []).map(i => run.objects[i].id);
    if (ids.length > maxObjects) {
      stretch = null;
      return { from: at, to: at, crowded: true };
    }
    if (stretch) [seen, fullest] = [new Set([...seen, ...ids]), Math.max(fullest, ids.length)];
    if (!stretch || seen.size > Math.min(fullest + spareBoxes, maxObjects) || at - stretch.from >= maxStretch) [stretch, seen, fullest] = [{ from: at }, new Set(ids), ids.length];
    stretch.to = at;
    return stretch;
  });
}

function planOf(run, stretch, subject) {
  const [boxes, arrows] = [new Map(), new Map()];
  for (let at = stretch.from; at <= stretch.to; at++) {
    const scene = sceneAt(run, at, subject);
    for (const { key, width, height } of scene.boxes) {
      boxes.set(key, { key, width: Math.max(width, boxes.get(key)?.width ?? 0), height: Math.max(height, boxes.get(key)?.height ?? 0) });
    }
    for (const arrow of scene.arrows) if (!(arrows.get(arrow.key)?.text.length >= arrow.text.length)) arrows.set(arrow.key, arrow);
  }
  const anyHeight = getComputedStyle($("graph")).flexGrow === "0"; // on a phone, where the page scrolls
  // Dagre's first order follows the rows, whose order its later ones know nothing of.
  return drawing.plan([...boxes.values()], [...arrows.values()], { bias: 1.45, anyHeight, disableOptimalOrderHeuristic: true });
}

function drawMemory(run, at, subject, onPick) {
  const width = $("graph").clientWidth;
  redrawMemory = () => width !== $("graph").clientWidth && drawMemory(run, at, subject, onPick);
  if (run.plannedWidth !== width) Object.assign(run, { plannedWidth: width, stretches: stretchesOf(run) });
  const stretch = run.stretches[at];
  const plan = stretch.crowded ? planOf(run, stretch, subject) : (stretch.plan ??= planOf(run, stretch));
  $("graph").style.setProperty("--needed", plan.height * Math.max(Math.min(width / plan.width, 1.1), readable) + "px");
  const scene = sceneAt(run, at, subject);
  const before = sceneAt(run, run.before(at), subject).boxes;
  const oldValues = new Map(before.flatMap(box => box.rows).map(row => [row.key, row.value]));
  const oldObjects = run.objectsAt(run.before(at));

  const leaks = at === run.last ? run.leaks : [];
  const isLink = (arrow, link) => arrow.from === String(link.from) && arrow.to === String(link.to) && arrow.slot.ref === "strong";
  const kindOf = a => a.slot.borrowed ? "borrowed"
    : classes(arrowClass(a.slot.ref), leaks.some(leak => leak.path.some(link => isLink(a, link))) && "cycle", leaks.some(leak => isLink(a, leak.weaken)) && "weaken");
  const looks = o => ({
    classes: classes(stateClass(o.state === "Deinited" && !isZombie(o) ? "Deiniting" : o.state), leaks.some(leak => leak.objects.includes(o.id)) && "leaked cycle", leaks.some(leak => leak.keeps?.includes(o.id)) && "leaked"),
    selected: o.id === subject, tip: `${o.label}: ${o.state}`, act: () => onPick(o.id),
  });
  const placed = arrange(plan,
    scene.boxes.map(box => ({ ...box, ...(box.object ? looks(box.object) : { classes: "variables", tip: "Variables" }) })),
    scene.arrows.map(arrow => ({ ...arrow, kind: kindOf(arrow) })));
  drawing.draw(plan, [
    placed.boxes.map(b => boxView(b, b.object && headView(b, oldObjects.get(b.object.id)), b.rows.map(row => rowView(b, row, oldValues)), b.object?.sideTable && tableView(b))),
    placed.arrows.map(arrowView),
  ], String(subject ?? "variables"));

  const total = run.steps[at].objects?.length ?? 0;
  show($("notice"), total > maxObjects && `${maxObjects} of ${number(total)} objects are drawn. `, scene.undrawn > 0 && `${counted(scene.undrawn, "arrow")} left out.`);
}

function clearMemory() {
  redrawMemory = () => {};
  drawing.draw(null, []);
  show($("notice"));
}

function headView(b, old) {
  const o = b.object;
  const counts = heldText(o).map(text => svg("tspan", { class: classes(text.split(" ")[0], old && !heldText(old).includes(text) && "changed") }, text));
  const parts = [stateText(o) && svg("tspan", { class: "state" }, stateText(o)), ...counts].filter(Boolean);
  return [
    svg("text", { x: padding, y: 19, class: "label" }, b.title),
    svg("text", { x: padding, y: 36, class: "counts" }, parts.map((part, i) => [i > 0 && " · ", part])),
    b.rows.length > 0 && svg("path", { class: "rule", d: `M0 ${headHeight}h${b.width}` }),
  ];
}

function rowView(b, row, oldValues) {
  const band = kind => svg("rect", { class: kind, x: 2, y: row.y - rowHeight / 2 + 1, width: b.width - 4, height: rowHeight - 2, rx: 4 });
  const text = (kind, x, content) => svg("text", { class: kind, x, y: row.y + 4 }, content);
  if (row.heading) return svg("g", { class: classes("frame", row.current && "current") }, band("band"), text("heading", padding, row.name));
  if (row.note) return text("note", padding, row.name);
  const { name, type, text: value, depth, ref, temporary, borrowed } = row.slot;
  const tip = [name, type && `: ${type}`, value && ` = ${value}`, ref && ` (${borrowed ? "borrowed" : ref})`].filter(Boolean).join("");
  return svg("g", { class: classes("slot", temporary && "temporary") }, svg("title", {}, tip),
    oldValues.get(row.key) !== row.value && band("changed"),
    text("name", padding + depth * indent, row.name), text("value", b.width - padding, row.value));
}

const tableView = b => svg("g", { class: "table", transform: `translate(0 ${b.height - tableHeight})` },
  svg("rect", { width: b.width, height: tableHeight, rx: 6 }), svg("text", { x: padding, y: 16 }, "side table"));

// drawLegend explains only what the run draws.
function drawLegend(run) {
  const arrows = new Set([...run.frames, ...run.objects].flatMap(owner => flatten(owner.slots)).map(slot => slot.to && (slot.borrowed ? "borrowed" : arrowClass(slot.ref))));
  const states = new Set(run.steps.filter(step => step.kind !== "event").flatMap(step => step.objects ?? []).map(i => run.objects[i].state));
  show($("legend"), ["strong", "weak", "unowned", "unsafe", "borrowed"].filter(kind => arrows.has(kind)).map(kind => legendLine(kind)),
    run.leaks.length > 0 && legendBox("leaked cycle", "leaked"), run.objects.some(isZombie) && legendBox("zombie"), states.has("Freed") && legendBox("gone", "freed"));
}
