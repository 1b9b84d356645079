// Shows, edits and replays recordings. They are kept by `statebridge inspect`, and so outlast the page and the game.

import { byId, make } from "../shared/dom.js";
import { canAct, onChange, view } from "./moment.js";
import { ask, onPress, redraw, say } from "./requests.js";
import { act, describeStep } from "./steps.js";

/** The recording that is shown, and the index of one that the user chose in place of the latest. */
let recorded = null;
let chosen = null;
let requestsBegun = 0;
let requestShown = 0;
/** Leaving a field saves it, and the click that left it must wait for that. */
let pendingEdit = null;
const stepRows = new Map();

async function send(request, details) {
  const number = ++requestsBegun;
  const answer = await ask(request, details);
  if (number < requestShown) return;
  requestShown = number;
  if (answer?.index !== recorded?.index) say("replayed", "");
  recorded = answer;
  showRecording();
}

export const refreshRecording = () => send("recording", { recording: chosen });

function change(request, details) {
  // A page that got shorter would scroll, and move a button from under the press that saved an edit.
  byId("recorded").style.minHeight = `${byId("recorded").offsetHeight}px`;
  say("replayed", "");
  return send(request, { recording: recorded.index, ...details });
}

const showRefusal = (error) => say("replayed", error.message, "failed");

/** A step whose edit was refused stays as it was, and the page says so for as long as it shows that edit. */
function showUnsaved() {
  const inputs = [...byId("steps").querySelectorAll("input")];
  const line = (input, index) => input.dataset.refusal && `Step ${index + 1} is unchanged. ${input.dataset.refusal}`;
  say("unsaved", inputs.map(line).filter(Boolean).join("\n"));
}

async function edit(id, input) {
  const refusal = await change("edit", { id, step: input.value }).catch((error) => error.message);
  input.dataset.refusal = refusal ?? "";
  input.ariaInvalid = Boolean(refusal);
  showUnsaved();
}

function stepRow(id) {
  const input = make("input", { ariaLabel: "Recorded step", autocomplete: "off", spellcheck: false });
  const [play, remove] = ["Play", "Remove"].map((label) => make("button", { type: "button" }, label));
  input.onchange = () => {
    pendingEdit = edit(id, input).finally(() => {
      pendingEdit = null;
    });
  };
  onPress(play, () => act("replayed", "do", { step: input.value, unrecorded: true }, describeStep));
  onPress(remove, () => change("edit", { id }).catch(showRefusal));
  return make("li", "", make("form", { onsubmit: (event) => event.preventDefault() }, input, play, remove));
}

function showSteps({ index, steps }) {
  const wanted = new Map(steps.map((step) => [`${index}/${step.id}`, step]));
  for (const [key, row] of stepRows) {
    if (wanted.has(key)) continue;
    if (row.contains(document.activeElement))
      (row.nextElementSibling?.querySelector("input") ?? byId("replay")).focus();
    row.remove();
    stepRows.delete(key);
  }
  for (const [key, { id, text }] of wanted) {
    if (!stepRows.has(key)) stepRows.set(key, byId("steps").appendChild(stepRow(id)));
    const input = stepRows.get(key).querySelector("input");
    // What is being typed stays until the step itself changes.
    if (input.defaultValue !== text) Object.assign(input, { defaultValue: text, value: text });
  }
}

function ruleChoice({ selector, is_rule, may_vary }) {
  const box = make("input", { type: "checkbox", value: selector, checked: is_rule });
  return make(
    "label",
    "",
    box,
    make("code", "", selector),
    may_vary && make("span", "quiet", "may come in no fixed order"),
  );
}

function showButtons() {
  const isRunning = recorded?.running ?? false;
  byId("record").textContent = isRunning ? "Stop recording" : "Record";
  byId("record").classList.toggle("running", isRunning);
  byId("record").ariaDisabled = !isRunning && view.status.state !== "running";
  byId("replay").ariaDisabled = !(canAct() && recorded?.yaml);
}

function showRecording() {
  showButtons();
  byId("recorded").hidden = !recorded;
  if (!recorded) return;
  const { index, lengths, yaml, clicks, advice, problems } = recorded;
  const option = (length, other) =>
    make("option", "", `recording ${other + 1}, ${length} step${length === 1 ? "" : "s"}`);
  redraw("recordings", lengths, () => lengths.map(option));
  if (byId("recordings").selectedIndex !== index) byId("recordings").selectedIndex = index;
  byId("earlier").hidden = lengths.length < 2;
  byId("download").hidden = !yaml;
  byId("download").href = `data:application/yaml;charset=utf-8,${encodeURIComponent(yaml)}`;
  say("problems", problems.join("\n"));
  showSteps(recorded);
  showUnsaved();
  byId("rules").hidden = clicks.length === 0;
  redraw("clicks", [index, clicks.map((it) => [it.selector, it.may_vary])], () => clicks.map(ruleChoice));
  redraw("advice", advice, () => advice.map((line) => make("li", "", line)));
  redraw("yaml", yaml, () => [yaml ?? "Play in the game's window, or click and expect from this page."]);
}

function describeReplay({ steps, failure }) {
  return [...steps.map(({ status, name }) => `  ${status.padEnd(10)} ${name}`), failure?.message];
}

onPress(byId("record"), () => {
  chosen = null;
  send("record", { on: !recorded?.running }).catch((error) => say("outcome", error.message, "failed"));
});
onPress(byId("replay"), async () => {
  await pendingEdit;
  act("replayed", "replay", { recording: recorded.index }, describeReplay);
});
byId("download").onclick = (event) => {
  if (!pendingEdit) return;
  event.preventDefault();
  pendingEdit.then(() => byId("download").click());
};
byId("recordings").onchange = ({ target }) => {
  chosen = target.selectedIndex;
  refreshRecording().catch(showRefusal);
};
byId("clicks").onchange = () => {
  change("rules", { selectors: [...byId("clicks").querySelectorAll(":checked")].map((box) => box.value) }).catch(
    showRefusal,
  );
};
onChange(showButtons);
