// Turns a click on a picture into one of the elements that it shows.

const PLAIN_ROLES = ["group", "image", "text"];
const SAME_SPOT_PIXELS = 4;

let lastClick = null;

export const isControl = (element) => !PLAIN_ROLES.includes(element.role);

/** Those of `elements`, which are in hierarchy order, that lie under the click, topmost first. */
export function elementsAt(elements, event) {
  const box = event.currentTarget.getBoundingClientRect();
  const x = (event.clientX - box.left) / box.width;
  const y = (event.clientY - box.top) / box.height;
  const holds = (rect) => x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
  const hit = elements.filter(({ rect }) => rect && holds(rect)).reverse();
  return hit.sort((a, b) => b.sorting_order - a.sorting_order);
}

/** The first of `stack`, or for another click on the same spot, the one beneath `current`. */
export function nextOf(stack, current, event) {
  const distance = lastClick && Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY);
  const isAgain = lastClick && distance < SAME_SPOT_PIXELS;
  lastClick = event;
  return stack[isAgain ? (stack.indexOf(current) + 1) % stack.length : 0];
}
