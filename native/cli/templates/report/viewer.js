// Steps through the actions of one scenario. An entry is an action or the end, with what led up to it.

import { byId, make, outline } from "../shared/dom.js";

const ERROR_LEVELS = ["error", "assert", "exception"];
// Of the path of an object that changed.
const NAMES_SHOWN = 3;

const nameOf = (entry) => (entry.number ? `action-${entry.number}` : "end");
const badge = (kind) => make("span", "badge", kind);

function toned(element, tone) {
  element.dataset.tone = tone;
  return element;
}

function clocks({ frame, game_time, real_time }) {
  return `frame ${frame} · ${game_time.toFixed(2)} s game · ${real_time.toFixed(2)} s real`;
}

/** A heading and a list, or what to say if that is empty. */
function listed(heading, { items, more }, row, nothing) {
  const rows = items.length > 0 ? items.map(row) : [make("li", "quiet", nothing)];
  const rest = more > 0 && make("li", "quiet", `and ${more} more in result.json`);
  return [make("h5", "", heading), make("ul", "", ...rows, rest)];
}

function lineRow({ place, link, text }) {
  return make("li", "", link ? make("a", { href: link }, place) : place, "  ", make("code", "", text));
}

const waitRow = ([what, time]) => make("li", "", make("b", "", time), `  ${what}`);

function logRow({ level, message, stack }) {
  const line = [badge(level), ` ${message}`];
  const content = stack ? [make("details", "", make("summary", "", ...line), make("pre", "", stack))] : line;
  return toned(make("li", "", ...content), level);
}

function changeRow({ kind, subject, text }) {
  const names = subject.split("/");
  const name = kind !== "state" && names.length > NAMES_SHOWN ? `…/${names.slice(-NAMES_SHOWN).join("/")}` : subject;
  return toned(make("li", "", badge(kind), " ", make("code", { title: subject }, name), `  ${text}`), kind);
}

function whatLedTo({ step, lines, waits, logs }) {
  return [
    ...(step ? listed(`Step ${step}`, { items: lines }, lineRow, "It is in no file.") : []),
    ...listed("Waited for", waits, waitRow, "Nothing."),
    ...listed("Logged since the last action", logs, logRow, "Nothing."),
  ];
}

function whatChanged(heading, changes) {
  return listed(heading, changes ?? { items: [] }, changeRow, changes ? "Nothing." : "It was not recorded.");
}

export class Viewer {
  constructor(scenario, trace) {
    this.scenario = scenario;
    this.entries = trace.entries;
    this.videoStart = trace.video_start;
    this.element = byId("viewer").content.firstElementChild.cloneNode(true);
    this.lastScreen = scenario.querySelector(".last-screen .screen");
    const last = this.entries.findLast((entry) => entry.number)?.number;
    this.element.classList.toggle("no-actions", !last);
    this.part(".count").append(`of ${last}`);
    this.part(".notices").append(...trace.notices.map((notice) => make("p", "", notice)));
    this.part(".previous").onclick = () => this.step(-1);
    this.part(".next").onclick = () => this.step(1);
    this.part(".number").onchange = (event) => {
      this.show(`action-${Math.min(Math.max(Math.round(event.target.value), 1), last)}`);
      this.step(0);
    };
    this.addStrip();
    scenario.querySelector(".trace").after(this.element);
    // What came just before a failure is the likeliest cause.
    const end = this.entries.findIndex((entry) => !entry.number);
    this.select(scenario.querySelector(":scope > .failure") ? Math.max(end - 1, 0) : 0);
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  pictureOf(entry) {
    return entry.number ? entry.picture : this.lastScreen?.querySelector("img").src;
  }

  addStrip() {
    const strip = this.part(".strip");
    const isPictured = this.entries.some((entry) => entry.picture);
    // Decoding thousands of pictures at once would hold the page up.
    const pictures = new Map();
    const load = ({ target, isIntersecting }) => isIntersecting && target.prepend(make("img", pictures.get(target)));
    const observer = new IntersectionObserver(
      (sightings) => sightings.filter(({ target }) => !target.querySelector("img")).forEach(load),
      { root: strip, rootMargin: "0px 600px" },
    );
    this.links = this.entries.map((entry, index) => {
      const hasError =
        entry.number && this.entries[index + 1]?.logs.items.some((it) => ERROR_LEVELS.includes(it.level));
      const label = make("b", "", `${entry.number ?? entry.kind}${hasError ? " error" : ""} `);
      const link = make(
        "a",
        { href: `#${this.scenario.id}/${nameOf(entry)}`, tabIndex: -1, title: entry.title },
        label,
        entry.title,
      );
      link.onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.step(index - this.index);
      };
      if (isPictured && this.pictureOf(entry)) {
        pictures.set(link, { src: this.pictureOf(entry), alt: "" });
        observer.observe(link);
      }
      return toned(link, hasError ? "error" : entry.kind);
    });
    strip.classList.toggle("pictured", isPictured);
    strip.append(...this.links);
  }

  /** Selects the entry that an address names. */
  show(name) {
    const index = this.entries.findIndex((entry) => nameOf(entry) === name);
    if (index >= 0) this.select(index);
    else if (name) this.part(".title").prepend(make("p", "quiet", `This scenario has no ${name}.`));
  }

  /** Moves by so many entries, and gives the page that entry's address. */
  step(count) {
    this.select(Math.min(Math.max(this.index + count, 0), this.entries.length - 1));
    history.replaceState(null, "", this.links[this.index].hash);
  }

  select(index) {
    const [entry, next] = this.entries.slice(index, index + 2);
    this.markInStrip(index);
    this.index = index;
    this.part(".number").value = entry.number ?? "";
    this.part(".previous").ariaDisabled = index === 0;
    this.part(".next").ariaDisabled = !next;
    const title = ` ${entry.number ? `${entry.number}. ` : ""}${entry.title}`;
    const where = make("small", "", entry.target && `${entry.target} · `, clocks(entry.at));
    toned(this.part(".title"), entry.kind).replaceChildren(badge(entry.kind), title, where);
    this.part(".pictures").replaceChildren(...this.figures(entry, next));
    this.part(".before").replaceChildren(...whatLedTo(entry));
    const after = entry.number
      ? [
          ...listed("Logged after it", next?.logs ?? { items: [] }, logRow, "Nothing."),
          ...whatChanged("Changed after it", next?.changes),
        ]
      : whatChanged("Changed since the last action", entry.changes);
    this.part(".after").replaceChildren(...after);
    this.seekVideo(entry);
  }

  markInStrip(index) {
    const [strip, old, link] = [this.part(".strip"), this.links[this.index], this.links[index]];
    const hadFocus = old === document.activeElement || link === document.activeElement;
    if (old) Object.assign(old, { ariaCurrent: null, tabIndex: -1 });
    Object.assign(link, { ariaCurrent: "true", tabIndex: 0 });
    if (hadFocus) link.focus({ preventScroll: true });
    const left = link.offsetLeft - strip.scrollLeft;
    if (left < 0 || left + link.offsetWidth > strip.clientWidth) {
      strip.scrollLeft = link.offsetLeft - (strip.clientWidth - link.offsetWidth) / 2;
    }
  }

  figures(entry, next) {
    const figure = (screen, caption) => make("figure", "", screen, make("figcaption", "", caption));
    const screen = (it, box) => make("div", "screen", make("img", { src: this.pictureOf(it), alt: "" }), box);
    if (!this.pictureOf(entry)) return [];
    if (!entry.number) return [figure(this.lastScreen.cloneNode(true), "The last screen")];
    const before = figure(
      screen(entry, entry.rect && outline(entry.rect, "target")),
      `Before, in frame ${entry.at.frame}`,
    );
    if (!next || !this.pictureOf(next)) return [before];
    const when = next.number ? `as action ${next.number} began` : "at the end";
    return [before, figure(screen(next), `After, ${when} in frame ${next.at.frame}`)];
  }

  seekVideo({ at }) {
    const video = this.scenario.querySelector("video");
    if (!video || this.videoStart === null) return;
    video.preload = "auto";
    video.currentTime = Math.max(at.real_time - this.videoStart, 0);
  }
}
