// Sets a scenario up when it is first opened, and follows the page's address and the arrow keys.

import { byId } from "../shared/dom.js";
import { clearFilter } from "./filter.js";
import { addPicker } from "./picker.js";
import { Viewer } from "./viewer.js";

const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/** For each scenario that was opened: its viewer, or `null` if nothing was played. */
const viewers = new Map();
/** The scenario that was last opened or used. */
let current = null;

function viewerOf(scenario) {
  if (!viewers.has(scenario)) {
    const trace = JSON.parse(scenario.querySelector(".trace").textContent);
    addPicker(scenario, trace.elements);
    viewers.set(scenario, trace.entries.length > 0 ? new Viewer(scenario, trace) : null);
  }
  return viewers.get(scenario);
}

/** An address is `#scenario-2`, `#scenario-2/action-36` or `#scenario-2/end`. */
async function goTo(address) {
  const [id, entry] = address.slice(1).split("/");
  const scenario = byId(id);
  if (!scenario?.matches(".scenario")) return;
  if (scenario.hidden) clearFilter();
  scenario.open = true;
  current = scenario;
  const viewer = viewerOf(scenario);
  viewer?.show(entry);
  const place = entry && viewer ? viewer.element : scenario;
  place.scrollIntoView();
  // Until its pictures have a size, the page may be too short to scroll that far.
  await Promise.allSettled([...place.querySelectorAll(".pictures img")].map((picture) => picture.decode()));
  place.scrollIntoView();
}

for (const scenario of document.querySelectorAll(".scenario")) {
  const use = () => {
    current = scenario;
  };
  scenario.addEventListener("focusin", use);
  scenario.addEventListener("pointerdown", use);
  scenario.addEventListener("toggle", () => scenario.open && viewerOf(scenario));
}

addEventListener("keydown", (event) => {
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const isOwnKey = event.target.closest("input:not(.number), select, video, dialog");
  if (event.key in ARROWS && !hasModifier && !isOwnKey && current?.open && !current.hidden) {
    event.preventDefault();
    viewerOf(current)?.step(ARROWS[event.key]);
  }
});

// A link to the address that the page has already raises no `hashchange`.
addEventListener("click", (event) => {
  if (!event.defaultPrevented && event.target.closest("a")?.href === location.href) goTo(location.hash);
});
addEventListener("hashchange", () => goTo(location.hash));

current = document.querySelector(".scenario[open]");
if (current) viewerOf(current);
goTo(location.hash);
