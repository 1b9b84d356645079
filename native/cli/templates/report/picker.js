// The last screen, enlarged. After a failure, picking an element in it gives its selector.

import { byId, copyOnClick, facts, make, outline } from "../shared/dom.js";
import { elementsAt, isControl, nextOf } from "../shared/picking.js";

let pickable = [];
let pickedElement = null;

function pick(element) {
  pickedElement = element;
  const screen = byId("enlarged").firstElementChild;
  screen?.querySelector(".picked")?.remove();
  byId("element").selectedIndex = pickable.indexOf(element) + 1;
  byId("copy").disabled = !element?.selector;
  if (!element) {
    const hint = screen ? "Click an element for its selector, and again for what lies beneath." : "Choose an element.";
    byId("picked").replaceChildren(make("span", "quiet", hint));
    return;
  }
  const { selector, path, role, state, rect } = element;
  const described = facts({ path, role: [role.replace("_", " "), state].filter(Boolean).join(", ") });
  byId("picked").replaceChildren(make("code", "", selector), make("dl", "", ...described));
  if (rect) screen?.append(outline(rect, "picked"));
}

/** A label stands for its control. Plain images come last, as their place among the others is not known. */
function pickInPicture(event) {
  const isPlain = (element) => !isControl(element) && element.role !== "text";
  const stack = elementsAt(pickable, event).sort((a, b) => isPlain(a) - isPlain(b));
  const takesPresses = (element) => isControl(element) && element.role !== "scroll_view";
  const owner = (label) => stack.find((it) => takesPresses(it) && `${label.path}/`.startsWith(`${it.path}/`)) ?? label;
  pick(nextOf([...new Set([...stack.map(owner), ...stack])], pickedElement, event));
}

function openPicker(screen, elements) {
  pickable = elements;
  const enlarged = screen?.cloneNode(true);
  enlarged?.addEventListener("click", pickInPicture);
  byId("enlarged").replaceChildren(enlarged ?? "");
  const options = elements.map(({ selector, path, state }) => make("option", "", `${selector ?? path} ${state}`));
  byId("element").replaceChildren(make("option", "", "Choose an element"), ...options);
  for (const id of ["element", "picked", "copy"]) byId(id).hidden = elements.length === 0;
  byId("enlarged").hidden = !screen;
  pick(null);
  byId("picker").showModal();
  (enlarged?.querySelector(".target") ?? enlarged)?.scrollIntoView({ block: "nearest", inline: "center" });
}

/** Lets the last screen of a scenario be enlarged, by a click on it or on a button. */
export function addPicker(scenario, elements) {
  const screen = scenario.querySelector(".last-screen .screen");
  if (!screen && elements.length === 0) return;
  const label = screen
    ? `Enlarge${elements.length > 0 ? " and pick an element" : ""}`
    : "Pick an element of the last screen";
  const onclick = () => openPicker(screen, elements);
  screen?.addEventListener("click", onclick);
  const column = scenario.querySelector(".last-screen");
  column.insertBefore(make("button", { type: "button", onclick }, label), column.querySelector(".state"));
}

byId("element").onchange = (event) => pick(pickable[event.target.selectedIndex - 1]);
copyOnClick(byId("copy"), () => pickedElement.selector);
