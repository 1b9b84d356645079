// Lists of elements. Rows are changed in place, so that they keep the focus and their place under the pointer.

import { byId, make } from "../shared/dom.js";
import { isControl } from "../shared/picking.js";
import { allElements, lineage, onChange, pick, pickedNow, view } from "./moment.js";
import { say } from "./requests.js";

const MOVES = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" };

/** The texts of a row, each with its class. */
function cells({ element, title, text }) {
  const control = isControl(element);
  return [
    [title, element.visible ? "" : "quiet"],
    [text && `“${text}”`, "quiet"],
    [control && element.role.replace("_", " "), element.clickable ? "passed" : "quiet"],
    [control && element.cause?.replace("_", " "), "unverified"],
  ].filter(([content]) => content);
}

export class RowList {
  #rows = new Map();
  #items = [];
  #followed = null;

  /** `onWait` is told how many new rows are being held back. */
  constructor(list, onWait = () => {}) {
    Object.assign(this, { list, onWait, isHeld: false });
    list.onpointerenter = () => this.#hold(true);
    list.onpointerleave = () => this.#hold(false);
    list.onkeydown = (event) => this.#onKey(event);
  }

  /** Each item has an `element` of a `game`, a `title`, and may have `text`, `depth` and `isPicked`. */
  show(items) {
    this.#items = items;
    const wanted = new Map(items.map((item) => [`${item.game}/${item.element.id}`, item]));
    const isHeld = this.isHeld && this.#rows.size > 0;
    if (!isHeld) this.#arrange(wanted);
    for (const [key, row] of this.#rows) {
      row.classList.toggle("gone", !wanted.has(key));
      if (wanted.has(key)) this.#fill(row, wanted.get(key));
    }
    this.onWait([...wanted.keys()].filter((key) => !this.#rows.has(key)).length);
    const picked = this.list.querySelector('[aria-selected="true"]:not(.gone)');
    if (picked && picked !== this.#followed && !isHeld) this.#scrollTo(picked);
    this.#followed = picked;
    const focused = this.list.contains(document.activeElement) && document.activeElement;
    const stop = focused || picked || this.list.firstElementChild;
    for (const row of this.#rows.values()) row.tabIndex = row === stop ? 0 : -1;
  }

  #hold(isHeld) {
    this.isHeld = isHeld;
    this.show(this.#items);
  }

  #arrange(wanted) {
    const rows = [...this.list.children];
    const focus = rows.indexOf(document.activeElement);
    for (const [key, row] of this.#rows) {
      if (wanted.has(key)) continue;
      row.remove();
      this.#rows.delete(key);
    }
    let next = this.list.firstElementChild;
    for (const key of wanted.keys()) {
      if (!this.#rows.has(key)) this.#rows.set(key, make("div", { className: "row", role: "treeitem", tabIndex: -1 }));
      if (this.#rows.get(key) === next) next = next.nextElementSibling;
      else this.list.insertBefore(this.#rows.get(key), next);
    }
    // The row that had the focus gets it back, or else the nearest one above it.
    const heir = rows.slice(0, focus + 1).findLast((row) => row.isConnected) ?? this.list.firstElementChild;
    if (focus >= 0) heir?.focus({ preventScroll: true });
  }

  #fill(row, item) {
    const { element, game, depth = 0, isPicked } = item;
    const content = JSON.stringify(cells(item));
    if (row.dataset.content !== content)
      row.replaceChildren(...cells(item).map(([text, tone]) => make("span", tone, text)));
    row.dataset.content = content;
    row.style.paddingLeft = `${6 + 14 * depth}px`;
    Object.assign(row, { ariaLevel: depth + 1, ariaSelected: Boolean(isPicked), onclick: () => pick(element, game) });
  }

  /** Only the list scrolls, and never the page. */
  #scrollTo(row) {
    const top = row.offsetTop - this.list.scrollTop;
    if (top < 0 || top + row.offsetHeight > this.list.clientHeight) {
      this.list.scrollTop = row.offsetTop - this.list.clientHeight / 2;
    }
  }

  #onKey(event) {
    const ends = { Home: this.list.firstElementChild, End: this.list.lastElementChild };
    if (["Enter", " "].includes(event.key)) event.target.click();
    else if (event.key in MOVES || event.key in ends) (ends[event.key] ?? event.target[MOVES[event.key]])?.focus();
    else return;
    event.preventDefault();
  }
}

const tree = new RowList(byId("tree"), (count) => {
  say("tree-note", count > 0 ? `${count} more will be listed when the pointer leaves the tree.` : "");
});

function showTree() {
  const picked = pickedNow();
  const isWanted = (it) => byId("everything").checked || isControl(it) || it.text || it === picked;
  const kept = new Set(allElements().filter(isWanted).flatMap(lineage));
  const item = (element) => {
    const depth = lineage(element).length - 1;
    return {
      element,
      game: view.moment.game,
      title: element.name,
      text: element.text,
      depth,
      isPicked: element === picked,
    };
  };
  tree.show(
    allElements()
      .filter((element) => kept.has(element))
      .map(item),
  );
  byId("tree").ariaBusy = kept.size === 0;
}

byId("everything").onchange = showTree;
onChange(showTree);
