// A Run is a trace, with the questions that the views ask of it. The Go package
// "trace" describes the data.

class Run {
  constructor(trace) {
    Object.assign(this, { steps: [], frames: [], objects: [], words: {}, leaks: [], zombies: [] }, trace);
    this.last = this.steps.length - 1;
    this.labels = new Map(this.objects.map(o => [o.id, o.label]));
  }

  framesAt(at) {
    return (this.steps[at]?.frames ?? []).map(i => this.frames[i]);
  }

  // objectsAt returns a step's objects by ID.
  objectsAt(at) {
    return new Map((this.steps[at]?.objects ?? []).map(i => [this.objects[i].id, this.objects[i]]));
  }

  // statement returns the nearest step in a direction that is not an event.
  statement(at, direction) {
    do at += direction; while (this.steps[at]?.kind === "event");
    return Math.min(Math.max(at, 0), this.last);
  }

  // previous returns the last step before one that is as coarse as it is.
  previous(at) {
    return this.steps[at].kind === "event" ? at - 1 : this.statement(at, -1);
  }

  // before returns the step that a step's changes are measured from. A statement's
  // changes include those of the calls that it made.
  before(at) {
    const isDeeper = i => this.steps[i].frames?.length > this.steps[at].frames?.length;
    const isOfACall = i => isDeeper(i) || isDeeper(this.previous(i)); // its frame has gone at the step that returns
    let from = this.previous(at);
    if (this.steps[at].kind !== "statement" || isDeeper(from)) return from;
    while (from > 0 && isOfACall(from)) from = this.previous(from);
    return from;
  }

  // eventsAround returns the indexes of the events that lead to the same statement as a
  // step, with those before and in the calls that it made.
  eventsAround(at) {
    const to = this.statement(at - 1, 1);
    const from = this.before(to);
    return Array.from({ length: to - from + 1 }, (_, i) => from + i).filter(i => this.steps[i].kind === "event");
  }

  outputAt(at) {
    return at === this.last ? this.output : this.steps.slice(0, at + 1).map(step => step.printed ?? "").join("");
  }

  // subject returns the ID of the object that a step is most about.
  subject(at) {
    const present = this.objectsAt(at);
    const blamed = at === this.last && (this.leaks[0]?.weaken.to ?? this.zombies[0]?.object);
    if (present.has(blamed)) return blamed;
    return this.steps.findLast((step, i) => i <= at && present.has(step.object))?.object ?? present.keys().next().value;
  }

  // nextOnLine returns the next statement on a line, starting again after the last, or -1.
  nextOnLine(at, line) {
    const onLine = step => step.line === line && step.kind !== "event";
    const later = this.steps.findIndex((step, i) => i > at && onLine(step));
    return later >= 0 ? later : this.steps.findIndex(onLine);
  }
}

// flatten lists slots and their parts, each with its depth and a path such as "a.b[0]".
function flatten(slots = [], prefix = "", depth = 0) {
  return slots.flatMap(slot => {
    const path = prefix + (prefix && !/^[.[]/.test(slot.name) ? "." : "") + slot.name;
    return [{ ...slot, path, depth }, ...flatten(slot.parts, path, depth + 1)];
  });
}
