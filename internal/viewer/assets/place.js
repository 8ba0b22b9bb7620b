// Where the user is. It lives in the URL's fragment, as in #4000a0&depth=3, so that
// links, Reload and Back keep it.

const usual = { filter: "", depth: 2, step: 0, row: -1 }; // step counts from 1, and 0 is the last

// asID spells an ID as the data does, however it was typed.
const asID = text => "#" + text.toLowerCase().replace(/^#?(0x)?0*(?=.)/, "");

function readPlace() {
  const [id, ...rest] = location.hash.slice(1).split("&");
  const given = new URLSearchParams(rest.join("&"));
  const whole = name => (/^\d+$/.test(given.get(name)) ? Number(given.get(name)) : usual[name]);
  const depth = [...$("depth").options].some(option => option.value === given.get("depth")) ? whole("depth") : usual.depth;
  return { id: id && asID(id), filter: given.get("filter") ?? "", depth, step: whole("step"), row: whole("row") };
}

let place = readPlace();

function fragment() {
  const unusual = Object.keys(usual).filter(name => place[name] !== usual[name]);
  return [place.id || "#", ...unusual.map(name => `${name}=${encodeURIComponent(place[name])}`)].join("&");
}

// amend changes the place without adding to the browser's history.
function amend(change) {
  Object.assign(place, change);
  replaceFragment(fragment());
}

function select(id, change) {
  if (id === place.id) amend(change);
  else {
    Object.assign(place, { id, step: 0 }, change);
    pushFragment(fragment());
  }
  drawSelection();
}
