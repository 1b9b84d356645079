// Draws the picture and the status, and keeps asking for news.

import { byId, facts, outline } from "../shared/dom.js";
import { elementsAt, nextOf } from "../shared/picking.js";
import { picturedMatches } from "./find.js";
import { allElements, controlOf, isOutdated, look, onChange, pick, pickedNow, update, view } from "./moment.js";
import "./picked.js";
import { refreshRecording } from "./recording.js";
import { ask, redraw, say } from "./requests.js";
import { listExamples } from "./steps.js";

const PAUSE_MS = 400;

/** When the game was last known to run, on the page's own clock. */
let lastRunning = performance.now();
let lookProblem = null;

function showStatus() {
  const { status, moment, isLive } = view;
  const problem = status.message ?? lookProblem;
  const pictured = moment && `${moment.scenes.join(", ")} · ${moment.screen.join("×")} · frame ${moment.frame}`;
  let clock = pictured;
  if (problem) say("status", problem.split("\n")[0], "failed");
  else if (moment && isOutdated()) say("status", `${status.product} has restarted since this picture`, "unverified");
  else if (moment) say("status", isLive ? status.product : `${status.product} plays on`);
  if (status.state === "frozen") clock = `(${Math.round((performance.now() - lastRunning) / 1000)} s)`;
  else if (moment && (isOutdated() || !isLive)) clock = `The picture is of frame ${moment.frame}.`;
  say("clock", clock ?? "");
  byId("state-line").title = problem ?? "";
  document.body.classList.toggle("outdated", isOutdated());
}

function showMoment() {
  if (!view.moment) return;
  const { screen, picture, state } = view.moment;
  const [width, height] = screen;
  Object.assign(byId("screen").style, { aspectRatio: `${width} / ${height}`, maxWidth: `${(64 * width) / height}vh` });
  byId("picture").hidden = !picture.src;
  if (picture.src && byId("picture").src !== picture.src) byId("picture").src = picture.src;
  say("no-picture", picture.problem ? `There is no picture: ${picture.problem}` : "");
  const boxes = [...picturedMatches().map((match) => [match.rect, "match"]), [pickedNow()?.rect, "picked"]];
  redraw("outlines", boxes, () => boxes.filter(([rect]) => rect).map(([rect, kind]) => outline(rect, kind)));
  byId("published").hidden = Object.keys(state).length === 0;
  redraw("state", state, () => facts(state));
}

/** A label or an icon stands for its control, and controls and labels come before plain images. */
function pickInPicture(event) {
  const drawn = allElements().filter((element) => element.visible && element.role !== "group");
  const hit = elementsAt(drawn, event);
  const telling = hit.map((element) => controlOf(element) ?? element).filter((element) => element.role !== "image");
  const next = nextOf([...new Set([...telling, ...hit])], pickedNow(), event);
  if (next) pick(next);
}

async function checkStatus() {
  const status = await ask("status").catch((error) => ({ state: "absent", message: error.message }));
  if (status.state === "running") lastRunning = performance.now();
  update({ status });
}

async function keepLooking() {
  if (!view.isLive || view.status.state !== "running") return;
  lookProblem = await look(false).then(
    () => null,
    (error) => error.message,
  );
}

/** It is tried until it works, since the token may come later. */
async function start() {
  if (byId("example").length > 1) return;
  const { examples, pause } = await ask("start");
  listExamples(examples);
  Object.assign(byId("pause"), { textContent: pause, hidden: !pause });
}

/** Each task has a loop of its own, since a game that is frozen holds some of them up. */
async function repeat(task) {
  while (true) {
    // Where a request fails, the status says why.
    if (!document.hidden) await task().catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
}

byId("screen").onclick = pickInPicture;
byId("live").onchange = ({ target }) => update({ isLive: target.checked });
onChange(showStatus);
onChange(showMoment);
await checkStatus();
for (const task of [start, checkStatus, keepLooking, refreshRecording]) repeat(task);
