// The editor: CodeMirror, with marks for the current step and for what is wrong.

class Editor {
  #setMarks = cm.StateEffect.define();
  #loading = false;
  #marked = 0; // the line of the first mark, if there is one

  constructor(parent, { readOnly, onEdit, onRun, onLeave, onLine }) {
    const marks = cm.StateField.define({
      create: () => cm.Decoration.none,
      update: (old, change) => change.effects.find(e => e.is(this.#setMarks))?.value ?? (change.docChanged ? cm.Decoration.none : old),
      provide: field => cm.EditorView.decorations.from(field),
    });
    const key = (key, act) => ({ key, run: () => (act(), true) });
    this.view = new cm.EditorView({
      parent,
      extensions: [
        cm.lineNumbers({ domEventHandlers: { click: (view, line) => onLine(view.state.doc.lineAt(line.from).number) } }),
        cm.history(), cm.highlightSpecialChars(), cm.bracketMatching(), cm.indentOnInput(), cm.indentUnit.of("    "),
        cm.StreamLanguage.define(cm.swift), cm.syntaxHighlighting(cm.classHighlighter), cm.EditorView.lineWrapping, marks,
        cm.keymap.of([key("Mod-Enter", onRun), key("Escape", onLeave), cm.indentWithTab, ...cm.defaultKeymap, ...cm.historyKeymap]),
        cm.EditorView.editable.of(!readOnly), cm.EditorState.readOnly.of(readOnly),
        cm.EditorView.contentAttributes.of({ "aria-label": "Swift program" }),
        cm.EditorView.updateListener.of(update => update.docChanged && !this.#loading && onEdit()),
      ],
    });
  }

  get source() {
    return this.view.state.doc.toString();
  }

  set source(text) {
    this.#loading = true;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text }, selection: { anchor: 0 } });
    this.#loading = false;
    this.view.scrollDOM.scrollTop = 0;
  }

  #line(n) {
    return this.view.state.doc.line(Math.min(Math.max(n, 1), this.view.state.doc.lines));
  }

  // #offset converts a column, which counts code points, to CodeMirror's UTF-16.
  #offset({ line, column }) {
    const { from, text } = this.#line(line);
    return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
  }

  // mark replaces the marks. A note is {line, kind, text, column}: the line gets the
  // class of its kind, with the text below it and the word at the column underlined.
  mark(notes) {
    notes = notes.filter(note => note?.line);
    const marks = notes.flatMap(note => {
      const line = this.#line(note.line);
      const ranges = [cm.Decoration.line({ class: "line-" + note.kind, attributes: note.text ? { "data-note": note.text } : {} }).range(line.from)];
      if (note.column && line.length) {
        const from = Math.min(this.#offset(note), line.to - [...line.text].at(-1).length);
        const [word] = line.text.slice(from - line.from).match(/^[\p{L}\p{M}\p{N}_]+|^[^]/u);
        ranges.push(cm.Decoration.mark({ class: "culprit" }).range(from, from + word.length));
      }
      return ranges;
    });
    this.view.dispatch({ effects: this.#setMarks.of(cm.Decoration.set(marks, true)) });
    this.#marked = notes[0]?.line;
    this.reveal();
  }

  // reveal brings the first mark into sight, unless the user is typing. It scrolls the
  // editor alone: CodeMirror's own way would scroll a phone's page too.
  reveal() {
    const line = this.#marked;
    if (!line || this.view.hasFocus) return;
    this.view.requestMeasure({
      read: view => [view.lineBlockAt(this.#line(line).from), view.scrollDOM],
      write: ([{ top, bottom }, scroller]) => {
        if (top < scroller.scrollTop || bottom + 20 > scroller.scrollTop + scroller.clientHeight) scroller.scrollTop = (top + bottom - scroller.clientHeight) / 2;
      },
    });
  }

  goTo(position) {
    this.view.dispatch({ selection: { anchor: this.#offset(position) }, scrollIntoView: true });
    this.view.focus();
  }
}
