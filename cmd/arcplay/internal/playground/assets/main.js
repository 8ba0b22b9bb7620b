// Start-up, the header's controls, and the requests to the server.

const typingPause = 400; // milliseconds without a key before a program runs

let view = "run";
let program = "";        // the part of the link that names the program in the editor
let wantedStep = 0;      // kept while a half-typed program has no steps
let pause = 0;           // the timer that waits for typing to stop
let request = new AbortController();

const editor = new Editor($("editor"), {
  readOnly: Boolean(data.saved),
  onEdit() {
    startOver();
    pause = setTimeout(refresh, typingPause);
  },
  onRun() {
    wantedStep = 0;
    view = "run";
    refresh();
    $("forward").focus();
  },
  onLeave: () => $(view === "run" ? "forward" : "view-layout").focus(),
  onLine: line => view === "run" && stepper.go(stepper.run.nextOnLine(stepper.at, line)),
});

const stepper = new Stepper(editor, () => {
  wantedStep = stepper.at === stepper.run.last ? Infinity : stepper.at;
  replaceFragment(fragment());
});

const placePart = () => [view === "layout" && "view=layout", wantedStep > 0 && "step=" + (wantedStep === Infinity ? "end" : wantedStep + 1)].filter(Boolean).join("&");
const fragment = () => "#" + [program, placePart()].filter(Boolean).join("&");
const example = () => gallery.find(example => example.source === editor.source);
const say = text => show($("status"), text);

// post sends the program to the server. It fails with a message for the user.
async function post(route, signal) {
  const body = new Blob([editor.source]);
  if (body.size > data.maxSource) throw new Error(`The program is over the limit of ${data.maxSource / 1024} KiB.`);
  const response = await fetch(route, { method: "POST", body, signal }).catch(() => {
    throw new Error("The page cannot reach arcplay. Start it again, and press Ctrl+Enter in the editor.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// startOver abandons the work under way. Its signal tells the caller when it has been
// abandoned in turn.
function startOver() {
  clearTimeout(pause);
  request.abort();
  request = new AbortController();
  document.body.ariaBusy = true;
  return request.signal;
}

// refresh shows the editor's program in the current view, or else a complaint.
async function refresh(complaint) {
  const signal = startOver();
  document.body.dataset.view = view;
  for (const id of ["console", "stepper", "memory", "details"]) $(id).hidden = view !== "run";
  $("layouts").hidden = view !== "layout";
  for (const name of ["run", "layout"]) $("view-" + name).ariaPressed = view === name;
  $("gallery").value = example()?.name ?? "";
  say("");

  const named = await programPart(editor.source);
  if (signal.aborted) return;
  program = named;
  if (!complaint) replaceFragment(fragment());
  const answer = complaint ? { problem: { message: complaint } }
    : data.saved ? data.saved[view === "run" ? "trace" : "layouts"]
    : await post(view, signal).then(response => response.json()).catch(error => ({ problem: { message: error.message } }));
  if (signal.aborted) return;
  if (view === "run") stepper.load(answer, wantedStep);
  else drawLayouts(answer, editor);
  document.body.ariaBusy = false;
}

async function followLink() {
  const signal = startOver();
  const link = await readLink(location.hash || (data.saved?.start ?? ""));
  if (signal.aborted) return;
  if (link.source !== editor.source) editor.source = link.source;
  [view, wantedStep] = [link.view, link.step];
  await refresh(link.complaint);
}

// currentFragment includes what has been typed since the last run.
async function currentFragment() {
  program = await programPart(editor.source);
  return fragment();
}

show($("gallery"), html("option", { value: "", hidden: "" }, "Your program"), [...Map.groupBy(gallery, example => example.topic)].map(([topic, examples]) =>
  html("optgroup", { label: topic }, examples.map(example => html("option", { value: example.name, title: example.summary }, example.title)))));
$("gallery").onchange = async () => {
  const { source } = gallery.find(example => example.name === $("gallery").value);
  document.body.ariaBusy = true;
  // Back returns to the program that this one replaces.
  replaceFragment(await currentFragment());
  editor.source = source;
  wantedStep = 0;
  pushFragment(await currentFragment());
  refresh();
};
// After a choice with the mouse, the arrow keys should step, and not choose again.
$("gallery").onpointerdown = () => $("gallery").addEventListener("change", () => $("gallery").blur(), { once: true });

for (const name of ["run", "layout"]) {
  $("view-" + name).onclick = () => {
    view = name;
    refresh();
  };
}

$("share").onclick = async () => {
  replaceFragment(await currentFragment());
  flushFragment();
  navigator.clipboard.writeText(location.href).then(() => say("The link is copied."), () => say("Copy the link from the address bar."));
};

$("save").onclick = async () => {
  try {
    const name = example()?.title ?? data.program?.name ?? "";
    const page = await (await post("save?" + new URLSearchParams({ name, start: placePart() }))).blob();
    const link = html("a", { href: URL.createObjectURL(page), download: (example()?.name ?? (name.replace(/\.swift$/, "") || "arcplay")) + ".html" });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    say(`Saved as ${link.download}.`);
  } catch (error) {
    say(error.message);
  }
};

// toggle makes a button switch a setting, which lasts for as long as the tab does.
function toggle(id, usual, apply) {
  const set = on => {
    $(id).ariaPressed = on;
    apply(on);
  };
  set(window.name.includes(id) ? window.name.includes(id + "=true") : usual);
  $(id).onclick = () => {
    set($(id).ariaPressed !== "true");
    window.name = ["large", "panel", "dark"].map(id => `${id}=${$(id).ariaPressed}`).join();
  };
}
toggle("large", false, on => {
  document.documentElement.classList.toggle("large", on);
  editor.reveal();
});
toggle("panel", true, on => document.body.classList.toggle("no-panel", !on));
toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches, on => (document.documentElement.style.colorScheme = on ? "dark" : "light"));

if (data.saved) {
  for (const id of ["gallery", "share", "save"]) $(id).hidden = true;
  $("name").hidden = false;
  show($("name"), data.program.name, data.program.name && " · ", "a saved run");
}
addEventListener("popstate", followLink);
followLink();
