// The one moment of the game that the page shows. Every part is drawn from it, and from nothing newer.

import { isControl } from "../shared/picking.js";
import { ask } from "./requests.js";

export const view = {
  /** The answer to `look`, or `null` before the first. */
  moment: null,
  /** The answer to `status`: what the game is doing now. */
  status: { state: "unknown" },
  isLive: true,
  /** A step or a replay is under way. */
  isBusy: false,
  /** The selector that Find follows, and its latest answer. */
  selector: null,
  found: null,
  /** The element as it was last seen, with the number of its `game`. */
  picked: null,
};

const listeners = [];
let elementsById = new Map();
let looksBegun = 0;
let lookShown = 0;

export const onChange = (listener) => listeners.push(listener);

export function update(changes) {
  Object.assign(view, changes);
  for (const listener of listeners) listener();
}

/** Whether the game that is pictured has ended, or stands still. */
export const isOutdated = () => view.status.state !== "running" || view.status.game !== view.moment?.game;

export const canAct = () => view.status.state === "running" && !view.isBusy;

export const allElements = () => view.moment?.elements ?? [];

/** What the moment has of an element that `game` gave. */
export const inMoment = (element, game) => (game === view.moment?.game ? elementsById.get(element.id) : undefined);

/** The element, and then its ancestors. */
export function lineage(element) {
  const line = [];
  for (let next = element; next; next = elementsById.get(next.parent)) line.push(next);
  return line;
}

/** The control that a press on the element goes to. */
export const controlOf = (element) => lineage(element).find((it) => isControl(it) && it.role !== "scroll_view");

/** Those that show a text, among the element and all below it. */
export function labelsOf(element) {
  const labels = allElements().filter((it) => it.visible && it.text?.trim());
  return labels.filter((label) => lineage(label).includes(element));
}

export const pick = (element, game = view.moment.game) => update({ picked: { ...element, game } });

/** The picked element in this moment. A dialog that opens again, or a game that restarts, has another in its place. */
export function pickedNow() {
  const { picked } = view;
  if (!picked) return undefined;
  const namesakes = allElements().filter((it) => it.path === picked.path);
  // Where only a text or a position told it from its namesakes, the last of them may well be another.
  const wasAlone = Object.keys(picked.fields ?? {}).join() === "path";
  const successor = namesakes.find((it) => it.selector === picked.selector || (wasAlone && namesakes.length === 1));
  return inMoment(picked, picked.game) ?? successor;
}

/** Takes a new moment. Unless it `isAsked` for, it is dropped if Live was turned off meanwhile. */
export async function look(isAsked) {
  const [number, selector] = [++looksBegun, view.selector];
  const moment = await ask("look", { selector });
  if (moment.picture.png) {
    moment.picture.src = `data:image/png;base64,${moment.picture.png}`;
    await Object.assign(new Image(), { src: moment.picture.src }).decode();
  }
  if (number < lookShown || !(isAsked || view.isLive)) return;
  lookShown = number;
  elementsById = new Map(moment.elements.map((element) => [element.id, element]));
  view.moment = moment;
  const picked = pickedNow();
  update({
    picked: picked ? { ...picked, game: moment.game } : view.picked,
    found: selector && selector === view.selector ? moment.found : view.found,
  });
}
