// The selection lives in the URL's fragment, which an ID already is, so links
// and the browser's Back button work.

function select(id) {
  location.hash = id;
}

function drawSelection() {
  const o = objects.get(location.hash);
  const coverage = data.graph.omitted ? `This page holds ${number(objects.size)} of ${number(objects.size + data.graph.omitted)} objects.` : "";
  $("notice").textContent = !o && location.hash ? notInPage(location.hash)
    : !objects.size ? "The heap is empty."
    : data.headersOnly ? "A headers-only snapshot has no references to draw. " + coverage : coverage;
  opened.clear();
  drawLists();
  if (o) {
    drawInspector(o);
    drawStepper(o);
    drawGraph(o); // last, to fit the room that the stepper leaves
  } else {
    for (const panel of ["scene", "inspector", "history"]) show($(panel));
  }
}

$("process").textContent = [
  data.process.program && `${data.process.program} (pid ${data.process.pid})`,
  data.taken && new Date(data.taken).toLocaleString(),
  data.process.resident && `${size(data.process.resident)} resident`,
].filter(Boolean).join(" · ");
show($("totals"), totalText(data.heap.total), " ", leaks.length > 0 && html("span", { class: "badge leaked" }, `${counted(data.leaks.total.objects, "object")} in leaks`));

setUpGraph();
$("search").oninput = drawLists;
$("depth").onchange = drawSelection;
addEventListener("hashchange", drawSelection);
if (!location.hash && objects.size) {
  openRow = data.focus.length ? null : leaks[0];
  location.replace(objects.keys().next().value); // the focus, or else the first leak
}
drawSelection();
