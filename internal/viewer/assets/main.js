// Start-up, and the redrawing that follows a change of place.

function drawSelection() {
  const o = objects.get(place.id);
  const coverage = data.graph.omitted ? `This page holds ${number(objects.size)} of ${number(objects.size + data.graph.omitted)} objects.` : "";
  show($("notice"), !o && place.id ? notInPage(place.id)
    : !objects.size ? "The heap is empty."
    : data.headersOnly ? "A headers-only snapshot has no references to draw. " + coverage : coverage);
  $("search").value = place.filter;
  $("depth").value = place.depth;
  opened.clear();
  drawLists();
  if (o) {
    drawInspector(o);
    drawStepper(o);
    drawGraph(o); // last, to fit the room that the stepper leaves
  } else {
    for (const panel of ["inspector", "history"]) show($(panel));
    drawing.draw(null, []);
  }
}

$("process").textContent = [
  data.process.program && `${data.process.program} (pid ${data.process.pid})`,
  data.live && "live capture",
  data.taken && new Date(data.taken).toLocaleString(),
  data.process.resident && `${size(data.process.resident)} resident`,
].filter(Boolean).join(" · ");
show($("totals"), totalText(data.heap.total), " ", leaks.length > 0 && html("span", { class: "badge leaked" }, `${counted(data.leaks.total.objects, "object")} in leaks`));

$("search").oninput = () => {
  amend({ filter: $("search").value });
  drawLists();
};
$("search").onkeydown = e => e.key === "Enter" && $("lists").querySelector("a, .row")?.click();
$("depth").onchange = () => {
  amend({ depth: Number($("depth").value) });
  drawSelection();
};
addEventListener("popstate", () => {
  place = readPlace();
  drawSelection();
});
// The page opens on the focus, or else on the first leak.
if (!place.id && objects.size) amend({ id: objects.keys().next().value, row: data.focus.length || !leaks.length ? -1 : 0 });
drawSelection();
