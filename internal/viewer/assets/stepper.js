// The stepper through the selected object's history.

function drawStepper(o) {
  const history = data.histories[o.id];
  const steps = history?.steps ?? [];
  const title = html("h3", {}, "History");
  if (!steps.length) {
    show($("history"), html("div", {}, title, faint(history ? "No events were recorded." : "This object was not tracked. Turn tracking on before it is made.")));
    return;
  }
  const last = steps.length - 1;
  const back = html("button", { id: "back", "aria-label": "Previous event", onclick: () => go(slider.valueAsNumber - 1) }, "←");
  const forward = html("button", { id: "forward", "aria-label": "Next event", onclick: () => go(slider.valueAsNumber + 1) }, "→");
  const slider = html("input", { id: "slider", type: "range", min: 0, max: last, "aria-label": "Event", oninput: () => go(slider.valueAsNumber) });
  const position = html("span", { id: "position", class: "faint" });
  const events = steps.map((step, i) => html("button", { onclick: () => go(i) }, step.text));
  const header = html("div", { id: "header" });
  const site = html("div", { id: "site" });
  show($("history"), html("div", {}, title, back, forward, slider, position), html("div", { id: "events" }, events), header, site);
  go(last);

  function go(at) {
    const step = steps[at];
    const values = s => [...s.counts.map(number), s.hasSideTable ? "yes" : "no"];
    slider.value = at;
    back.disabled = at === 0;
    forward.disabled = at === last;
    position.textContent = `${at + 1} of ${steps.length}` + (history.dropped ? ` (${number(history.dropped)} dropped)` : "");
    events.forEach((button, i) => button.setAttribute("aria-current", i === at));
    events[at].parentNode.scrollLeft = events[at].offsetLeft - events[0].offsetLeft - 200;
    show(header,
      html("div", { id: "states" }, states.map((state, i) => [i > 0 && "›", html("span", { "aria-current": inState(step, state) }, state)])),
      countTiles([...countedKinds, "side table"], values(step), values(steps[at - 1] ?? step)));
    show(site, stackView(data.stacks[step.stack]));
  }
}
