// Plays steps, one at a time.

import { byId, make } from "../shared/dom.js";
import { canAct, look, onChange, update, view } from "./moment.js";
import { ask, onPress, say } from "./requests.js";

/** Sends a request that acts on the game, and shows in `id` the lines that `describe` makes of its answer. */
export async function act(id, request, details, describe) {
  if (!canAct()) return;
  say(id, "…", "quiet");
  update({ isBusy: true });
  const [text, tone] = await ask(request, details).then(
    (answer) => [[answer.status, ...describe(answer)].filter(Boolean).join("\n"), answer.status],
    (error) => [error.message, "failed"],
  );
  // The outcome comes with a picture of it. If there is none, the status says why.
  await look(true).catch(() => {});
  say(id, text, tone);
  update({ isBusy: false });
}

export function describeStep({ message, value, warnings = [], findings = [] }) {
  return [message, JSON.stringify(value), ...warnings, ...findings.map((it) => `${it.path}: ${it.message}`)];
}

export function perform(step) {
  byId("step").value = step;
  return act("outcome", "do", { step }, describeStep);
}

export function listExamples(examples) {
  byId("example").append(...examples.map((value) => make("option", { value }, value.split(":")[0])));
}

onPress(byId("do"), () => byId("step-form").reportValidity() && perform(byId("step").value));
byId("step").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (!event.repeat) byId("do").click();
};
byId("example").onchange = ({ target }) => {
  if (target.value) byId("step").value = target.value.replaceAll("SEL", () => view.picked?.selector ?? "SELECTOR");
};
onChange(() => {
  byId("do").ariaDisabled = !canAct();
});
