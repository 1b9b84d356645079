// Asks `statebridge inspect`, and shows its answers.

import { byId, make } from "../shared/dom.js";

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 8;

const drawn = new Map();
/** The latest click of a pointer, unless a key came after it. */
let lastClick = null;

function takeToken() {
  if (location.hash) {
    sessionStorage.setItem("token", location.hash.slice(1));
    history.replaceState(null, "", "/");
  }
}

export async function ask(request, details = {}) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const sent = fetch("/game", { method: "POST", headers, body: JSON.stringify({ request, ...details }) });
  const response = await sent.catch(() => Promise.reject(new Error("`statebridge inspect` has stopped")));
  const answer = await response.json();
  if (answer?.error) throw new Error(answer.error);
  return answer;
}

/** Leaves a part of the page alone while `data` stays the same, so that focus and selected text survive. */
export function redraw(id, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(id) !== key) byId(id).replaceChildren(...draw());
  drawn.set(id, key);
}

export function say(id, text, tone = "") {
  redraw(id, [text, tone], () => [make("span", tone, text)]);
}

/** `detail` alone misses a double tap, and two clicks between which the page has changed. */
function isSecondClick({ detail, timeStamp, clientX, clientY }) {
  const isNear =
    lastClick && Math.hypot(clientX - lastClick.clientX, clientY - lastClick.clientY) < DOUBLE_CLICK_PIXELS;
  return detail > 1 || (detail === 1 && isNear && timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS);
}

/** The second click of a double click does nothing. Unlike `disabled`, `ariaDisabled` keeps the focus. */
export function onPress(button, act) {
  button.onclick = (event) => {
    event.preventDefault();
    if (!isSecondClick(event) && button.ariaDisabled !== "true") act();
  };
}

for (const type of ["click", "keydown"]) {
  addEventListener(type, (event) => {
    lastClick = type === "click" ? event : null;
  });
}
addEventListener("hashchange", takeToken);
takeToken();
