// Narrows a suite by result, tag and text.

import { byId } from "../shared/dom.js";

const filter = byId("filter");
const searchTexts = new Map();

function searchText(scenario) {
  if (!searchTexts.has(scenario)) {
    const parts = [...scenario.querySelectorAll(":scope > summary, .failure, .name, .facts")];
    searchTexts.set(scenario, parts.map((part) => part.textContent.toLowerCase()).join("\n"));
  }
  return searchTexts.get(scenario);
}

function applyFilter() {
  const { text, verdict, tag, count } = filter.elements;
  const words = text.value.toLowerCase().split(/\s+/).filter(Boolean);
  const scenarios = [...document.querySelectorAll(".scenario")];
  for (const scenario of scenarios) {
    const hasTag = !tag.value || [...scenario.querySelectorAll(".tag")].some((it) => it.textContent === tag.value);
    const hasVerdict = !verdict.value || scenario.dataset.tone === verdict.value;
    scenario.hidden = !(hasTag && hasVerdict && words.every((word) => searchText(scenario).includes(word)));
  }
  for (const link of document.querySelectorAll("#causes a"))
    link.parentElement.hidden = byId(link.hash.slice(1)).hidden;
  for (const group of document.querySelectorAll("#causes details, #causes"))
    group.hidden = !group.querySelector("li:not([hidden])");
  count.value = `${scenarios.filter((scenario) => !scenario.hidden).length} of ${scenarios.length} shown`;
}

export function clearFilter() {
  filter.reset();
  applyFilter();
}

if (filter) {
  filter.hidden = false;
  filter.oninput = applyFilter;
  filter.onsubmit = (event) => event.preventDefault();
  applyFilter();
}
