// Helpers for building the document. A string always becomes text, so no name is
// ever parsed as markup.

const $ = id => document.getElementById(id);
const data = JSON.parse($("data").textContent);

// A browser lays out whatever stands between two right-to-left words from right to
// left, arrows and dots too, unless each word is isolated.
const rightToLeftLetter = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
const rightToLeft = new RegExp(`(${rightToLeftLetter}(?:[\\p{M}\\p{N}_ \\u200c\\u200d]*${rightToLeftLetter})*\\p{N}*)`, "gu");
const directionControls = /[\u202a-\u202e\u2066-\u2069]/g;

function textNode(text, parent) {
  text = text.replace(directionControls, c => `\\u{${c.codePointAt(0).toString(16)}}`);
  const parts = text.split(rightToLeft);
  if (parts.length === 1) return text;
  if (parent instanceof SVGElement || parent instanceof HTMLOptionElement) return text.replace(rightToLeft, "\u2067$1\u2069");
  const span = document.createElement("span");
  span.append(...parts.map((part, i) => (i % 2 ? Object.assign(document.createElement("bdi"), { textContent: part }) : part)));
  return span;
}

// fill gives an element attributes, listeners ("on…") and children.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(typeof child === "string" ? textNode(child, element) : child);
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// show replaces an element's children. If one of them had the keyboard's focus, the
// focus goes to the new one with the same data-key, or else to the element itself.
function show(element, ...children) {
  const focused = element !== document.activeElement && element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren();
  fill(element, {}, children);
  if (!focused) return;
  const heir = [...element.querySelectorAll("[data-key]")].find(e => e.dataset.key === focused.dataset.key);
  if (!heir && !element.hasAttribute("tabindex")) element.setAttribute("tabindex", -1);
  (heir ?? element).focus({ preventScroll: true });
}

const number = n => n.toLocaleString("en-US");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const times = n => (n > 1 ? ` ×${number(n)}` : "");
const classes = (...names) => names.filter(Boolean).join(" ");
const faint = (...children) => html("p", { class: "faint" }, children);
const badge = text => html("span", { class: "badge " + text.replaceAll(" ", "-") }, text);

const andMore = (n, noun) => n > 0 && html("p", { class: "faint cut" }, `and ${counted(n, "more " + noun)}`);

// some shows the first few items, and says how many are left out.
const some = (items, most, view, noun, omitted = 0) => [items.slice(0, most).map(view), andMore(Math.max(items.length - most, 0) + omitted, noun)];

const graphemes = new Intl.Segmenter();

// shorten leaves out the middle of a text until it fits. It keeps more of the end,
// which is where generic types differ.
function shorten(text, fits) {
  if (text.length < 400 && fits(text)) return text;
  const [head, tail] = [text.slice(0, 200), text.slice(-200)].map(part => Array.from(graphemes.segment(part), s => s.segment));
  const keeping = n => head.slice(0, Math.floor(n * 0.4)).join("") + "…" + tail.slice(-Math.ceil(n * 0.6)).join("");
  let [low, high] = [1, Math.min(head.length, tail.length) - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(keeping(middle))) low = middle;
    else high = middle - 1;
  }
  return keeping(low);
}

const states = ["Live", "Deiniting", "Deinited", "Freed", "Dead"];
const countedKinds = ["strong", "unowned", "weak"];

const statesView = current => html("div", { class: "states" },
  states.map((state, i) => [i > 0 && "›", html("span", { "aria-current": state === current }, state)]));

// stateClass is how a box in a drawing shows its object's state.
const stateClass = state => ({ Deiniting: "deiniting", Deinited: "zombie", Freed: "gone", Dead: "gone dead" })[state];

// Browsers refuse a page that changes its URL many times a second, as a held key
// would. So replaceFragment makes the first change of a burst at once, and the last
// one a moment later.
let pendingFragment = null;
let fragmentTimer = 0;

function replaceFragment(fragment) {
  pendingFragment = fragment;
  if (!fragmentTimer) flushFragment();
}

function flushFragment() {
  clearTimeout(fragmentTimer);
  fragmentTimer = pendingFragment ? setTimeout(flushFragment, 300) : 0;
  if (pendingFragment) history.replaceState(null, "", pendingFragment);
  pendingFragment = null;
}

function pushFragment(fragment) {
  flushFragment();
  history.pushState(null, "", fragment);
}

addEventListener("popstate", () => (pendingFragment = null));
