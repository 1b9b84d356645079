// Tries a selector, and follows its matches from one moment to the next.

import { byId } from "../shared/dom.js";
import { inMoment, labelsOf, onChange, pickedNow, update, view } from "./moment.js";
import { ask, say } from "./requests.js";
import { RowList } from "./tree.js";

const list = new RowList(byId("matches"));

/** The matches as they are pictured. */
export function picturedMatches() {
  return (view.found?.matches ?? []).map((match) => inMoment(match, view.found.game)).filter(Boolean);
}

async function find(selector) {
  update({ selector: null, found: null });
  if (!selector.trim()) return;
  try {
    const found = await ask("find", { selector });
    update({ selector, found });
  } catch (error) {
    update({ found: { error: error.message, matches: [] } });
  }
}

function summary({ error, message, total, matches, frame }) {
  if (error) return error;
  const listed = matches.length < total ? `, of which the first ${matches.length} are listed` : "";
  const count = message ?? `${total} ${total === 1 ? "match" : "matches"}${listed}`;
  const isLater = !view.isLive && view.found !== view.moment?.found;
  return isLater ? `${count}\nThat is in frame ${frame}, and not in the picture's.` : count;
}

function showFound() {
  const { found } = view;
  say("found", found ? summary(found) : "", found?.error ? "failed" : "");
  const picked = pickedNow();
  const item = (match) => {
    const pictured = inMoment(match, found.game);
    const text = pictured ? labelsOf(pictured)[0]?.text : match.text;
    const isPicked = pictured && pictured === picked;
    return { element: pictured ?? match, game: found.game, title: match.selector ?? match.path, text, isPicked };
  };
  list.show((found?.matches ?? []).map(item));
  byId("matches").hidden = byId("matches").childElementCount === 0;
}

byId("find-form").onsubmit = (event) => {
  event.preventDefault();
  find(byId("selector").value);
};
byId("selector").oninput = (event) => event.target.value || find("");
onChange(showFound);
