// The stepper through the selected object's history.

function drawStepper(o) {
  const history = data.histories[o.id];
  const steps = history?.steps ?? [];
  const title = html("h3", {}, "History");
  if (!steps.length) {
    show($("history"), html("div", {}, title, faint(history ? "No events were recorded." : "This object was not tracked. Turn tracking on before it is made, or call memgraph.Track on it.")));
    return;
  }
  const last = steps.length - 1;
  const back = html("button", { id: "back", "aria-label": "Previous event", onclick: () => move(slider.valueAsNumber - 1) }, "←");
  const forward = html("button", { id: "forward", "aria-label": "Next event", onclick: () => move(slider.valueAsNumber + 1) }, "→");
  const slider = html("input", { id: "slider", type: "range", min: 0, max: last, "aria-label": "Event", oninput: () => move(slider.valueAsNumber) });
  const position = html("span", { id: "position", class: "faint" });
  const isBlamed = step => step.unreleased && !isUnseen(o, step.ref);
  const events = steps.map((step, i) => html("button", { class: classes(isBlamed(step) && "unreleased"), onclick: () => move(i) },
    step.text, step.unreleased && (!isBlamed(step) ? " · holder unknown" : step.certain ? " · never released" : " · perhaps never released")));
  // A full history keeps its first event and the latest ones.
  const gap = history.dropped > 0 && html("span", { class: "gap" }, `${counted(history.dropped, "event")} dropped`);
  const lost = history.retains.filter(r => !r.field && !isUnseen(o, r.kind) && !steps.some(step => step.unreleased && step.ref === r.kind && step.stack === r.stack));
  const header = html("div", { id: "header" });
  const site = html("div", { id: "site" });
  show($("history"), html("div", {}, title, back, forward, slider, position), html("div", { id: "events" }, events[0], gap, events.slice(1)), header, site,
    gap && lost.length > 0 && html("div", { id: "never" }, "A retain that was never released is among the dropped events. The inspector has its call."));
  go(place.step ? Math.min(place.step - 1, last) : last);

  function move(at) {
    if (!steps[at]) return;
    amend({ step: at === last ? 0 : at + 1 });
    go(at);
  }

  function go(at) {
    const step = steps[at];
    const values = s => [...s.counts.map(number), s.hasSideTable ? "yes" : "no"];
    slider.value = at;
    back.ariaDisabled = at === 0; // a disabled button would drop the focus
    forward.ariaDisabled = at === last;
    position.textContent = `${at + 1} of ${steps.length}` + (history.dropped ? ` (${number(history.dropped)} dropped)` : "");
    events.forEach((button, i) => button.setAttribute("aria-current", i === at));
    events[at].parentNode.scrollLeft = events[at].offsetLeft - events[0].offsetLeft - 200;
    show(header,
      statesView(step.state),
      countTiles([...countedKinds, "side table"], values(step), values(steps[at - 1] ?? step)));
    show(site, stackView(data.stacks[step.stack]), isBlamed(step) && !step.certain &&
      faint(`This call retained it more than once, and ${counted(step.unreleased, "retain")} from it ${step.unreleased > 1 ? "were" : "was"} never released.`));
  }
}
