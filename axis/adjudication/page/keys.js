// Tells a key that was meant from a held key, a double press and typing. `terminal_keys.py` does the same in the terminal.

const ALONE_MS = 250; // A key counts once no other has followed it for this long,
const ALONE_AFTER_NOTE_MS = 700; // or for this long where the person may think that they are still writing their note.
export const PAUSE_MS = 1000; // After typing, keys count again after this long without one.
export const SLOWEST_MS = 5000; // A letter that is no command, this long after an answer, shows that the answer was typing too.
export const GLANCE_MS = 500; // Nobody has read what was shown for less than this.

let held = null;
let ignoredUntil = 0;

export const isHolding = () => held !== null;
export const isIgnoring = (at) => at < ignoredUntil;

// Drops the key that is held back, and all that follow it until there is a pause.
export function ignore(at) {
  release();
  ignoredUntil = at + PAUSE_MS;
}

// Returns whether the key is held back, to be acted on if it stands alone. Two presses are one, and three are typing.
export function holdBack(key, at, hasNote, act) {
  if (isIgnoring(at) || (held && (held.key !== key || held.isDouble))) return false;
  const isDouble = isHolding();
  release();
  const timer = setTimeout(() => (release(), act(key)), hasNote ? ALONE_AFTER_NOTE_MS : ALONE_MS);
  held = { key, isDouble, timer, buttons: document.querySelectorAll(`button[data-key="${key}"]`) };
  for (const button of held.buttons) button.classList.add("pressed");
  return true;
}

export function release() {
  clearTimeout(held?.timer);
  for (const button of held?.buttons ?? []) button.classList.remove("pressed");
  held = null;
}
