// Whatever comes from the game goes into a page through `make`, and so as text.

const FEEDBACK_MS = 1500;

export const byId = (id) => document.getElementById(id);

/** `properties` may be just a class name. Children that are absent or false are left out. */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...children.filter(Boolean));
  return element;
}

/** The terms and descriptions of a `dl`, without those that have no value. */
export function facts(values) {
  const known = Object.entries(values).filter(([, value]) => value !== undefined && value !== null && value !== "");
  return known.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", String(value))]);
}

/** A box over a picture. `rect` runs from 0 to 1. */
export function outline({ x, y, width, height }, kind) {
  const box = make("span", `outline ${kind}`);
  const percent = (share) => `${100 * share}%`;
  Object.assign(box.style, { left: percent(x), top: percent(y), width: percent(width), height: percent(height) });
  return box;
}

/** Makes the button copy what `text` gives, and say for a moment whether it could. */
export function copyOnClick(button, text) {
  const label = button.textContent;
  let timer;
  button.ariaLive = "polite";
  button.onclick = async () => {
    button.style.minWidth = `${button.offsetWidth}px`;
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      button.textContent = "Not copied";
    }
    clearTimeout(timer);
    timer = setTimeout(() => button.replaceChildren(label), FEEDBACK_MS);
  };
}
