// The Run view: stepping, the sentence on each step, the output and the verdict.

const maxOutput = 20_000; // characters shown, rounded up to whole lines

const problemTitles = { invalid: "Error", unsupported: "Not in arcplay's subset", fatal: "The program trapped", limit: "Stopped at a limit" };

const problemNote = p => p && { line: p.line, column: p.column, kind: "problem", text: p.message };

function problemView(p, editor, title = problemTitles[p.kind] ?? "Error") {
  return html("div", { class: "finding problem", role: "alert" }, html("b", {}, title),
    p.line > 0 && [" at ", html("button", { class: "link", onclick: () => editor.goTo(p) }, `line ${p.line}`, p.column > 0 && `, column ${p.column}`)],
    html("p", {}, p.message));
}

class Stepper {
  run = new Run({});
  at = 0;
  #pinned = null; // the object that the user has asked to keep in view

  constructor(editor, onMove) {
    Object.assign(this, { editor, onMove });
    const moves = {
      "first": () => 0, "last": () => this.run.last,
      "back": () => this.run.statement(this.at, -1), "forward": () => this.run.statement(this.at, 1),
      "event-back": () => this.at - 1, "event-forward": () => this.at + 1,
    };
    for (const [id, to] of Object.entries(moves)) $(id).onclick = () => this.go(to());
    $("slider").oninput = () => this.go($("slider").valueAsNumber);
    addEventListener("keydown", e => {
      if (e.defaultPrevented || e.ctrlKey || e.metaKey || e.altKey || editor.view.hasFocus && !data.saved || e.target === $("gallery") || $("stepper").hidden) return;
      const by = e.shiftKey ? "event-" : "";
      const move = { ArrowLeft: by + "back", ArrowRight: by + "forward", PageUp: by + "back", PageDown: by + "forward", Home: "first", End: "last" }[e.key];
      if (!move) return;
      e.preventDefault();
      this.go(moves[move]());
    });
  }

  load(trace, at) {
    this.run = new Run(trace);
    this.at = Math.max(Math.min(at, this.run.last), 0);
    this.#pinned = null;
    drawLegend(this.run);
    this.draw();
  }

  go(at) {
    if (!this.run.steps[at]) return;
    this.at = at;
    this.draw();
    this.onMove();
  }

  #pick = id => {
    this.#pinned = id === this.#pinned ? null : id;
    this.draw();
  };

  draw() {
    const { run, at } = this;
    const step = run.steps[at];
    const atEnd = at >= run.last;
    for (const id of ["first", "back", "event-back"]) $(id).ariaDisabled = at === 0;
    for (const id of ["last", "forward", "event-forward"]) $(id).ariaDisabled = atEnd;
    Object.assign($("slider"), { max: Math.max(run.last, 0), value: at });
    show($("position"), step && `${number(at + 1)} of ${number(run.steps.length)}`);
    show($("sentence"), step && [step.line > 0 && html("span", { class: "where " + step.kind }, (step.kind === "event" ? "event, " : "") + `line ${step.line}`), step.text]);
    show($("verdict"), atEnd && this.#verdict());
    const findings = atEnd ? this.#findings() : [];
    this.editor.mark(findings.length ? findings : [step && { line: step.line, kind: step.kind }]);
    this.#drawOutput();
    if (!step) {
      clearMemory();
      show($("details"));
      return;
    }
    const pinned = run.objectsAt(at).has(this.#pinned);
    const subject = pinned ? this.#pinned : run.subject(at);
    drawMemory(run, at, subject, this.#pick);
    drawDetails(run, at, subject, { pinned, onPick: this.#pick, onGo: to => this.go(to) });
  }

  #drawOutput() {
    const { run, at } = this;
    const all = run.steps.length ? run.outputAt(at) : "";
    const known = at > 0 ? run.outputAt(run.previous(at)).length : 0;
    const cut = all.length > maxOutput ? all.lastIndexOf("\n", all.length - maxOutput) + 1 : 0;
    show($("output"), cut > 0 && faint(`${counted(all.slice(0, cut).split("\n").length - 1, "earlier line")} left out`),
      all.slice(cut, known), html("mark", {}, all.slice(Math.max(cut, known))));
    $("output").scrollTop = $("output").scrollHeight;
  }

  #findings() {
    const weaken = new Map(this.run.leaks.map(leak => [leak.weaken.line, { line: leak.weaken.line, kind: "weaken", text: leak.advice }]));
    return [problemNote(this.run.problem), ...weaken.values()].filter(note => note?.line);
  }

  #verdict() {
    const { problem, leaks, zombies, cut, steps } = this.run;
    const finding = (kind, title) => found => html("div", { class: "finding " + kind }, html("b", {}, title), " ", found.text, html("p", { class: "advice" }, found.advice));
    return [
      problem && problemView(problem, this.editor),
      some(leaks, 5, finding("leak", "Leak."), "leak"), some(zombies, 5, finding("zombie", "Zombie."), "zombie"),
      steps.length > 0 && !problem && !leaks.length && !zombies.length && html("div", { class: "finding clean" }, html("b", {}, "No leaked cycle and no zombie.")),
      cut && html("div", { class: "finding" }, html("b", {}, "Some steps are missing before this one."), " ", cut),
    ];
  }
}
