// The conditions that hold for an element as it is pictured. Each kind gives none if it does not apply.

import { allElements, labelsOf } from "./moment.js";

// A check has to hold for this long, or it would pass on a number that is about to change again.
const STEADY = "0.5s";
const MOST_TEXTS = 20;
// A slider's value is single precision.
const VALUE_TOLERANCE = 0.001;

/** That the element is visible and has this value in a field of its selector. `read` gives that of any element. */
function having(element, field, read) {
  const value = element && read(element);
  if (value === undefined || !element.fields) return undefined;
  if (element.fields.nth === undefined) return { visible: { ...element.fields, [field]: value } };
  // Beside another field, `nth` would count only those that have it.
  const isAlike = (it) => it.visible && it.name === element.name && JSON.stringify(read(it)) === JSON.stringify(value);
  return { count: { of: { name: element.name, [field]: value }, is: allElements().filter(isAlike).length } };
}

/** The element itself if it has a text, or else the one label in it. */
function labelOf(element) {
  const labels = labelsOf(element);
  if (labels.includes(element)) return element;
  return labels.length === 1 ? labels[0] : undefined;
}

function controlValue(element) {
  const { role, value, text } = element;
  const near = (offset) => Number((value + offset).toFixed(4));
  if (role === "toggle") return value === 1;
  if (role === "field") return text;
  if (role === "dropdown") return labelsOf(element)[0]?.text;
  if (value === undefined || Number.isInteger(value)) return value;
  return { min: near(-VALUE_TOLERANCE), max: near(VALUE_TOLERANCE) };
}

function visibleWithTexts(element) {
  const labels = labelsOf(element);
  const own = labels.includes(element) ? having(element, "text", (it) => it.text) : { visible: element.fields };
  const texts = [...new Set(labels.filter((it) => it !== element).map((it) => it.text))].slice(0, MOST_TEXTS);
  const inside = texts.map((text) => ({ visible: { text, within: element.fields } }));
  return inside.length === 0 ? own : { all: [own, ...inside] };
}

const KINDS = {
  visible: visibleWithTexts,
  text: (element) => having(labelOf(element), "text", (it) => it.text),
  number: (element) => having(labelOf(element), "number", (it) => it.number),
  value: (element) => having(element, "value", controlValue),
};

/** The step for a kind of check. `element` is the picked one in this moment, and `picked` as it was last seen. */
export function checkStep(kind, element, picked) {
  if (!picked.fields || (kind !== "gone" && !element?.visible)) return undefined;
  const expect = kind === "gone" ? { gone: picked.fields } : KINDS[kind](element);
  return expect && JSON.stringify({ expect, for: STEADY }).replaceAll("${", () => "$${");
}
