// What to draw at one step: a box for the variables, a box for each object, and the
// arrows between them.

const maxObjects = 24;     // in one drawing
const maxArrows = 70;
const maxRows = 12;        // in an object's box or a frame
const maxFrames = 5;       // the globals and the innermost calls
const rowHeight = 20;
const headHeight = 44;     // an object's name and counts
const tableHeight = 24;    // its side table
const padding = 9;
const indent = 10;

const heldText = o => countedKinds.filter(kind => o.held[kind] || (kind === "strong" && o.state === "Live")).map(kind => `${kind} ${number(o.held[kind])}`);
// Every object is Deinited for a moment. Only one that is kept there is a zombie.
const isZombie = o => o.state === "Deinited" && o.held.unowned > 0;
const stateText = o => (isZombie(o) ? "zombie" : o.state !== "Live" ? o.state : o.buffer?.shared ? "shared" : "");

// rowsOf returns the rows for some slots. If there are too many, arrows have priority.
function rowsOf(slots, owner) {
  const all = flatten(slots);
  const spare = Math.max(maxRows - all.filter(slot => slot.to).length, 0);
  const kept = new Set([...all.filter(slot => slot.to).slice(0, maxRows), ...all.filter(slot => !slot.to).slice(0, spare)]);
  const rows = all.filter(slot => kept.has(slot)).map(slot => ({ slot, key: owner + " " + slot.path }));
  return kept.size < all.length ? [...rows, { note: `and ${number(all.length - kept.size)} more` }] : rows;
}

function variablesBox(frames) {
  const skipped = frames.length - maxFrames;
  const rows = frames.flatMap((frame, i) => {
    if (i > 0 && i <= skipped) return i === 1 ? [{ note: counted(skipped, "more call") }] : [];
    return [{ heading: frame.name, current: i === frames.length - 1 }, ...rowsOf(frame.slots, "frame" + i)];
  });
  if (rows.length === 1) rows.push({ note: "no variables" });
  return { key: "variables", rows, top: 3, least: 110, foot: 5 };
}

function objectBox(o) {
  const title = fitText(o.label, "title", 190);
  const least = Math.max(textWidth(title, "title"), textWidth([stateText(o), ...heldText(o)].filter(Boolean).join(" · "), "bold"), 84) + 2 * padding;
  const rows = rowsOf(o.slots, o.id);
  return { key: String(o.id), object: o, title, rows, top: headHeight, least, foot: (rows.length ? 5 : 0) + (o.sideTable ? tableHeight : 0) };
}

// drawnObjects returns a step's objects or, of too many, the nearest to the subject
// and then to the variables.
function drawnObjects(run, at, subject) {
  const all = run.objectsAt(at);
  if (all.size <= maxObjects) return [...all.values()];
  const targets = owner => flatten(owner.slots).map(slot => slot.to).filter(id => all.has(id)).slice(0, maxRows);
  const near = new Set([subject, ...run.framesAt(at).reverse().flatMap(targets).slice(0, maxRows)].filter(id => all.has(id)));
  for (const id of near) if (near.size < maxObjects) for (const to of targets(all.get(id))) near.add(to);
  return [...new Set([...near, ...all.keys()])].slice(0, maxObjects).map(id => all.get(id));
}

// sceneAt returns a step's boxes and arrows, with their sizes but not their places.
function sceneAt(run, at, subject) {
  const boxes = new Map([variablesBox(run.framesAt(at)), ...drawnObjects(run, at, subject).map(objectBox)].map(box => [box.key, box]));
  for (const box of boxes.values()) {
    box.height = box.top + box.rows.length * rowHeight + box.foot;
    box.width = Math.max(box.least, ...box.rows.map((row, i) => measureRow(row, box.top + (i + 0.5) * rowHeight, run)));
  }
  const arrows = [];
  const lanes = new Map(); // how many arrows join two boxes
  let undrawn = 0;
  for (const box of boxes.values()) {
    for (const { slot, y } of box.rows) {
      const target = boxes.get(String(slot?.to));
      if (!target) continue;
      if (arrows.length === maxArrows) {
        undrawn++;
        continue;
      }
      const lane = box.key + ">" + target.key;
      lanes.set(lane, (lanes.get(lane) ?? 0) + 1);
      // A weak reference points to the side table, and not to the object.
      const tip = slot.ref === "weak" && target.object.sideTable ? target.height - tableHeight / 2 : headHeight / 2;
      arrows.push({ key: `${lane}:${lanes.get(lane)}`, from: box.key, to: target.key, text: slot.path, slot, ports: [y, tip] });
    }
  }
  return { boxes: [...boxes.values()], arrows, undrawn };
}

// measureRow gives a row its place and its texts, and returns the width that they need.
function measureRow(row, y, run) {
  row.y = y;
  if (!row.slot) {
    row.name = fitText(row.heading ?? row.note, "title", 220);
    return textWidth(row.name, "title") + 2 * padding;
  }
  const { name, text = "", to, depth, existential } = row.slot;
  row.name = fitText(name, "mono", 130);
  row.value = fitText(text === run.labels.get(to) ? "#" + to : text || (existential?.holds ?? ""), "mono", 150);
  return depth * indent + textWidth(row.name, "mono") + 14 + textWidth(row.value, "mono") + 2 * padding;
}
