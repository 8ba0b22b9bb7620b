// The Layout view: each type's bytes, eight to a row. The Go package "bytemap"
// describes the data.

const wordSize = 8;
const maxRunRows = 4; // of one run, before its middle is left out
const maxRuns = 200;  // in one picture
const maxCases = 40;
const maxTypes = 100;

// byteView shows a byte whose value is fixed in hexadecimal, and one that is partly
// fixed as its bits.
function byteView(bits) {
  if (!bits || bits === "xxxxxxxx") return html("span", { class: "byte" });
  if (!bits.includes("x")) return html("span", { class: "byte", title: bits }, parseInt(bits, 2).toString(16).padStart(2, "0"));
  return html("span", { class: "byte partly", title: bits }, [...bits].map(bit => html("i", {}, bit === "x" ? "·" : bit)));
}

// byteRows divides runs among rows. A row is {word, pieces}, or {skipped} bytes.
function byteRows(runs) {
  const rows = [];
  let fields = 0;
  for (const run of runs.filter(run => run.size > 0)) {
    const look = run.role === "data" ? "data hue" + (fields++ % 3) : run.role;
    const end = run.offset + run.size;
    const [first, last] = [Math.floor(run.offset / wordSize), Math.floor((end - 1) / wordSize)];
    for (let word = first; word <= last; word++) {
      if (word === first + 1 && last - first >= maxRunRows) {
        rows.push({ skipped: (last - word) * wordSize });
        word = last;
      }
      if (rows.at(-1)?.word !== word) rows.push({ word, pieces: [] });
      rows.at(-1).pieces.push({ run, look, from: Math.max(run.offset, word * wordSize), to: Math.min(end, (word + 1) * wordSize) });
    }
  }
  return rows;
}

function bytesView(runs) {
  runs ??= [];
  if (!runs.some(run => run.size > 0)) return faint("It takes no bytes.");
  const piece = ({ run, look, from, to }) => html("span", {
    class: "run " + look, style: `grid-column: ${from % wordSize + 1} / span ${to - from}`, title: `${run.name}: ${counted(run.size, "byte")} at offset ${run.offset}`,
  }, Array.from({ length: to - from }, (_, i) => byteView(run.bits?.[from - run.offset + i])));
  const label = ({ run, look, from }) => from === run.offset &&
    html("span", { class: "run-name" }, html("i", { class: "run " + look }), run.name, run.type && html("span", { class: "faint" }, run.name && ": ", run.type));
  return [html("div", { class: "bytes" }, byteRows(runs.slice(0, maxRuns)).map(row => (row.skipped
    ? html("span", { class: "skipped faint" }, `⋮ ${number(row.skipped)} more bytes`)
    : [html("span", { class: "offset faint" }, String(row.word * wordSize)), html("span", { class: "strip" }, row.pieces.map(piece)), html("span", { class: "names" }, row.pieces.map(label))]))),
  andMore(runs.length - maxRuns, "field")];
}

function typeCard(t, editor) {
  const figure = (value, name, title) => html("span", { class: "figure", title }, html("b", {}, number(value)), " " + name);
  const picture = (title, runs, note) => html("div", { class: "picture", role: "group", "aria-label": title }, html("h4", {}, title), bytesView(runs), note && faint(note));
  return card(t.name,
    html("div", { class: "type" }, html("h2", {}, t.name), badge(t.kind),
      t.line > 0 && html("button", { class: "link", onclick: () => editor.goTo({ line: t.line, column: 1 }) }, `line ${t.line}`),
      html("span", { class: "figures" }, figure(t.size, "size", "Bytes up to the last one that is used"), figure(t.stride, "stride", "Bytes from one element of an array to the next"),
        figure(t.alignment, "alignment", "Its address is a multiple of this"))),
    t.instance ? [picture("The reference", t.runs), picture(`The instance: ${counted(t.instance.size, "byte")}`, t.instance.runs)] : bytesView(t.runs),
    some(t.cases ?? [], maxCases, c => picture("case " + c.name, c.runs, c.note), "case"),
    t.nil && picture(`nil, in an optional of ${counted(t.nil.size, "byte")}`, t.nil.runs, t.nil.note),
    t.kind !== "existential" && html("p", { class: "note" }, t.inline ? "An existential holds it inline." : "An existential holds it in a box on the heap."),
    (t.notes ?? []).map(note => html("p", { class: "note" }, note)));
}

function drawLayouts({ types = [], problem, notes = [] }, editor) {
  const key = (look, text) => html("span", { class: "run-name" }, html("i", { class: "run " + look }), text);
  editor.mark([problemNote(problem)]);
  show($("layouts"), problem && problemView(problem, editor, "No layout"), some(notes, maxTypes, note => html("p", { class: "note" }, note), "note"),
    types.length > 0 && html("div", { class: "key faint" }, key("data hue0", "data"), key("reference", "reference"), key("header", "metadata and counts"),
      key("tag", "tag"), key("padding", "padding"), key("tail", "tail padding, which the next field may use")),
    some(types, maxTypes, t => typeCard(t, editor), "type"),
    html("p", { class: "note faint" }, "Declare a struct, class, enum or protocol to see its bytes. For any other type, or a generic one with its arguments, write a name for it: ",
      html("code", {}, "typealias Maybe = Int?")));
}
