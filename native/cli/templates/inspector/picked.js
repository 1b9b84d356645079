// Describes the picked element, and offers steps on it.

import { byId, copyOnClick, facts } from "../shared/dom.js";
import { isControl } from "../shared/picking.js";
import { checkStep } from "./checks.js";
import { canAct, controlOf, isOutdated, onChange, pickedNow, view } from "./moment.js";
import { onPress, redraw, say } from "./requests.js";
import { perform } from "./steps.js";

const checkButtons = document.querySelectorAll("[data-check]");

/** A sentence and its tone. Only a control has a verdict. */
function verdictOf(element) {
  if (isOutdated()) return ["The game has ended or stands still, so this is only as it was last seen.", "quiet"];
  const when = view.isLive ? "" : "In this picture: ";
  if (!element) return [`${when}It is gone or inactive, or no part of the UI.`, "quiet"];
  if (!isControl(element)) return [element.visible ? "" : `${when}It is not visible.`, "quiet"];
  if (element.fading) return [`${when}It is fading out, and may still take a click.`, "unverified"];
  if (element.clickable) return [`${when}A player can click it.`, "passed"];
  if (element.obstacle) return [`${when}It cannot be clicked: it ${element.obstacle}`, "unverified"];
  return ["The screen has too many controls to try each. Find this one for its verdict.", "quiet"];
}

/** Find tries its matches even where the moment does not. */
function withVerdict(element) {
  const isTried = !element || element.clickable !== undefined;
  return isTried ? element : (view.moment.found?.matches.find(({ id }) => id === element.id) ?? element);
}

function showPicked() {
  const { picked } = view;
  if (!picked) return;
  const element = pickedNow();
  byId("hint").hidden = true;
  byId("picked").hidden = false;
  redraw("picked-selector", picked.selector, () => [picked.selector ?? ""]);
  say("verdict", ...verdictOf(withVerdict(element)));
  const { text, value, sprite, sorting_order } = element ?? {};
  const known = {
    text,
    value,
    path: picked.path,
    role: picked.role,
    sprite,
    "sorting order": sorting_order || undefined,
  };
  redraw("facts", known, () => facts(known));
  const isPlainLabel = element?.role === "text" && !controlOf(element);
  byId("click").ariaDisabled = !(canAct() && element?.selector && !isPlainLabel);
  for (const button of checkButtons)
    button.ariaDisabled = !(canAct() && checkStep(button.dataset.check, element, picked));
}

copyOnClick(byId("copy"), () => view.picked.selector);
onPress(byId("click"), () => perform(`click: ${view.picked.selector}`));
for (const button of checkButtons)
  onPress(button, () => perform(checkStep(button.dataset.check, pickedNow(), view.picked)));
onChange(showPicked);
