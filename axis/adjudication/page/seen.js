// Knows which parts of the dialogue have been in view, and points to the first that has not.

import { $ } from "./item.js";

const SLICE_PIXELS = 10;
const CUE_PIXELS = 44; // what the cue hides at the foot of the pane
// A part is cut into slices by shares of its height, which still hold after the phone is turned.
let unseen = [];
let parts = [];

export function watchItem() {
  parts = [...$("reading").querySelectorAll("[data-name]:not([hidden], figure)")];
  unseen = parts.flatMap((part) => {
    const count = Math.ceil(part.offsetHeight / SLICE_PIXELS);
    return Array.from({ length: count }, (_, index) => ({ part, share: (index + 0.5) / count }));
  });
  // A wide screenshot stands under the dialogue, so at least its top has to come into view.
  if ($("item").matches(".wide.still")) {
    parts.push($("case-screen"));
    unseen.push({ part: $("case-screen"), share: 0.1 });
  }
  look();
}

function heightOf({ part, share }) {
  const { top, height } = part.getBoundingClientRect();
  return top + share * height;
}

function look() {
  const { top, bottom } = $("reading").getBoundingClientRect();
  if (!document.hidden && !$("guidelines").open) {
    const outside = (foot) => (slice) =>
      heightOf(slice) < top || heightOf(slice) > foot || slice.part.querySelector(".loading");
    unseen = unseen.some(outside(bottom)) ? unseen.filter(outside(bottom - CUE_PIXELS)) : [];
  }
  $("more").hidden = !unseen.length;
  $("answers").classList.toggle("unread", unseen.length > 0);
  if (!unseen.length) return;
  const cue = `${heightOf(unseen[0]) < top ? "↑ More above" : "↓ More below"}: ${unseen[0].part.dataset.name}`;
  if ($("more").textContent !== cue) $("more").firstChild.textContent = cue;
}

// Nothing that follows takes a yes back, so a yes needs only the reply of its turn, and all before it.
export function isSeen(yesFrom) {
  const reply = yesFrom ? parts.findIndex((part) => part.dataset.turn === `${yesFrom}`) : -1;
  return !unseen.length || (reply >= 0 && parts.indexOf(unseen[0].part) > reply);
}

export function goToUnseen() {
  if (!unseen.length) return;
  const { top, height } = $("reading").getBoundingClientRect();
  // A step that fits is shown whole, and other text goes on from the last lines that were in view.
  const start = unseen[0].part.getBoundingClientRect().top;
  const from = heightOf(unseen[0]) - start < height / 2 ? start : heightOf(unseen[0]);
  $("reading").scrollBy(0, from - top - 40);
  $("reading").focus({ preventScroll: true });
  look();
}

// What only flashes past between two looks has not been seen.
setInterval(() => unseen.length && look(), 100);
$("more").addEventListener("click", goToUnseen);
