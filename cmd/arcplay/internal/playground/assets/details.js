// The details beside the drawing: one object's state, counts and words, each
// existential's words, and the events of the current statement.

const maxListed = 30;

const card = (title, ...content) => html("section", { class: "card", "aria-label": title }, content);
const part = (title, ...content) => html("div", { role: "group", "aria-label": title }, html("h3", {}, title), content);
const cells = (tag, ...texts) => texts.map(text => html(tag, {}, text));

const stateMeanings = {
  Live: "It lives for as long as it has a strong reference.",
  Deiniting: "No strong reference is left. It runs its deinit, if it has one, and then releases what it holds. Weak references already read as nil.",
  Deinited: "It has released all that it held. Its storage stays for as long as an unowned reference does.",
  Freed: "Its storage is gone. The side table stays for as long as a weak reference does.",
  Dead: "Nothing is left of it.",
};

// extraText says why Swift's count of some kind is not the number of references.
function extraText(o, kind) {
  if (o.raw[kind] !== o.held[kind] + 1) return "";
  return { strong: "1 + strong extra, so never 0", unowned: "+1 until deinit ends", weak: o.sideTable ? "+1 until it is freed" : "implied, with no side table" }[kind];
}

const countsView = (o, old) => html("table", { class: "counts" },
  html("tr", {}, cells("th", "", "held", "raw", "")),
  countedKinds.map(kind => html("tr", { class: kind }, html("th", {}, kind),
    ["held", "raw"].map(column => html("td", { class: classes(column, old && old[column][kind] !== o[column][kind] && "changed") }, number(o[column][kind]))),
    html("td", { class: "faint" }, extraText(o, kind)))));

// wordView draws a word's 64 bits, highest first, and names its fields.
function wordView(word, fields = [], oldFields = []) {
  const bit = n => Number((BigInt(word) >> BigInt(n)) & 1n);
  const hue = field => "hue" + (fields.indexOf(field) % 6);
  const changed = field => oldFields.length > 0 && !oldFields.some(old => old.name === field.name && old.value === field.value);
  return [
    html("code", { class: "word" }, word),
    html("div", { class: "bits", "aria-hidden": true }, Array.from({ length: 64 }, (_, i) => 63 - i).map(n => {
      const field = fields.find(f => f.low <= n && n <= f.high);
      return html("span", { class: classes(field && hue(field), bit(n) && "set"), title: `bit ${n}: ${field?.name ?? "unused"}` }, String(bit(n)));
    })),
    html("table", { class: "fields" }, fields.map(f => html("tr", {},
      html("td", {}, html("span", { class: "range " + hue(f) }, f.high === f.low ? `${f.low}` : `${f.high}–${f.low}`)),
      html("td", {}, html("b", {}, f.name), " = ", html("code", { class: classes(changed(f) && "changed") }, f.value), " ", html("span", { class: "faint" }, `(${f.meaning})`))))),
  ];
}

// holdersOf lists the slots that point to an object.
function holdersOf(run, at, id) {
  const from = (owner, name) => flatten(owner.slots).filter(slot => slot.to === id).map(slot => ({ slot, owner, name }));
  return [...run.framesAt(at).flatMap(frame => from(frame, frame.name)), ...[...run.objectsAt(at).values()].flatMap(o => from(o, o.label))];
}

function objectCard(run, at, o, { pinned, onPick }) {
  const present = run.objectsAt(at);
  const old = run.objectsAt(run.before(at)).get(o.id);
  const link = (id, text = run.labels.get(id)) => (present.has(id) ? html("button", { class: "link", "data-key": "object" + id, onclick: () => onPick(id) }, text) : text);
  const holders = holdersOf(run, at, o.id);
  const slots = flatten(o.slots);
  return card(o.label,
    html("div", { class: "split" }, html("h2", {}, o.label),
      html("button", { "data-key": "pin", "aria-pressed": pinned, title: "Keep showing this object as you step", onclick: () => onPick(o.id) }, "Pin")),
    faint(`Made at line ${o.line}`, o.size > 0 && ` · ${counted(o.size, "byte")}`),
    statesView(o.state), html("p", { class: "meaning" }, stateMeanings[o.state]),
    o.buffer && o.state === "Live" && part("Copy on write",
      html("p", {}, o.buffer.shared ? "It is shared, so the next write copies it." : "It has one owner, so a write happens in place.",
        o.buffer.copiedFrom > 0 && [" It is a copy of ", html("span", { class: "whole" }, link(o.buffer.copiedFrom), ".")]),
      o.buffer.capacity > 0 && faint(`Count ${number(o.buffer.count)}, capacity ${number(o.buffer.capacity)}`)),
    o.state !== "Dead" && part("References held, and Swift's raw counts", countsView(o, old)),
    o.word && part("Header word", wordView(o.word, run.words[o.word], run.words[old?.word])),
    o.sideTable && part("Side table", wordView(o.sideTable.word, run.words[o.sideTable.word], run.words[old?.sideTable?.word]),
      html("p", {}, html("b", {}, "weak count "), html("code", {}, number(o.sideTable.weak)))),
    holders.length > 0 && part("Pointed to by", some(holders, maxListed, ({ slot, owner, name }) => html("div", { class: "split" },
      html("span", {}, html("code", {}, slot.path), " in ", owner.id ? link(owner.id) : name),
      html("span", { class: slot.borrowed ? "faint" : arrowClass(slot.ref) }, slot.borrowed ? "borrowed" : slot.ref,
        slot.ref === "weak" && o.state !== "Live" && ", reads as nil")), "reference")),
    slots.length > 0 && part("Contents", some(slots, 200, slot => html("div", {}, html("code", {}, slot.path, slot.type && html("span", { class: "faint" }, ": " + slot.type),
      slot.text && [" = ", slot.to ? link(slot.to, slot.text) : slot.text])), "value")));
}

// existentialsAt lists a step's existentials, each with a name for where it is.
function existentialsAt(run, at) {
  const all = [...run.framesAt(at).reverse().flatMap(frame => flatten(frame.slots)), ...[...run.objectsAt(at).values()].flatMap(o => flatten(o.slots, "#" + o.id))];
  return all.filter(slot => slot.existential);
}

const existentialCard = ({ path, type, existential: e }) => card("Existential " + path,
  html("div", { class: "split" }, html("h2", {}, path, type && html("span", { class: "faint" }, ": " + type)), badge(e.storage)),
  html("p", { class: "meaning" }, e.why),
  html("table", { class: "words" }, e.words.map((word, i) => html("tr", { class: classes(word.text === "unused" && "faint") },
    html("td", { class: "faint" }, "+" + 8 * i), html("th", {}, word.name), html("td", {}, html("code", {}, word.text))))));

function eventsCard(run, at, onGo) {
  const events = run.eventsAround(at);
  const start = Math.max(Math.min(events.indexOf(at) - maxListed / 2, events.length - maxListed), 0);
  return events.length > 0 && card("Events", html("h2", {}, "Events of this statement"), andMore(start, "event"),
    some(events.slice(start), maxListed, i => html("button", { class: "event", "data-key": "event" + i, "aria-current": i === at, onclick: () => onGo(i) }, run.steps[i].text), "event"));
}

function drawDetails(run, at, subject, actions) {
  const o = run.objectsAt(at).get(subject);
  const old = new Set(existentialsAt(run, run.before(at)).map(slot => JSON.stringify([slot.path, slot.existential])));
  // The existentials that this step changed come before the object.
  const { fresh = [], rest = [] } = Object.groupBy(existentialsAt(run, at), slot =>
    (actions.pinned || old.has(JSON.stringify([slot.path, slot.existential])) ? "rest" : "fresh"));
  show($("details"), some(fresh, 8, existentialCard, "existential"), o && objectCard(run, at, o, actions),
    some(rest, 8, existentialCard, "existential"), eventsCard(run, at, actions.onGo));
  if (!$("details").children.length) show($("details"), faint("There is no object at this step. When there is, its state, counts and header appear here."));
}
