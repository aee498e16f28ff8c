// Sends the person's moves, and shows what the server answers.

import { $, drawItem } from "./item.js";
import * as keys from "./keys.js";
import { goToUnseen, isSeen, watchItem } from "./seen.js";

const base = location.pathname;
const SLOW_MS = 700;
const GIVE_UP_MS = 10000;
const ANSWER_KEY = /^[ynu\d]+$/;
const TYPING = "That looked like typing, so it did not count. Press t to write a note.";
const COMMAND_KEY = /^[ynutbszgp\d]$/;
const TAKEN_BACK = "That looked like typing, so the answer that its first letter gave is withdrawn.";
const TOO_SOON = "That came too soon to count. Read the item, and then answer.";
let view = null;
let busy = false;
let shownAt = Infinity;
let clicked = {};
let word = null; // The last answer by key: when it or a key close behind it came, and whether it saved a label.
let enteringPractice = null;

async function move(name, turn = null) {
  if (busy) return;
  busy = true;
  keys.release();
  const isWrite = ["yes", "no", "unsure", "undo"].includes(name);
  let waiting = isWrite ? "Saving… The server is slow to answer." : "Loading…";
  const slow = setInterval(() => tell(waiting, "waiting"), SLOW_MS);
  try {
    const response = await fetch(`${base}/move`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(moveOf(name, turn)),
      signal: AbortSignal.timeout(GIVE_UP_MS),
    });
    const answer = await response.json();
    waiting = `${answer.message} Loading the screenshot…`;
    if (response.ok) await show(answer);
    // After a fault of the server's own, the label may have been saved and the next item lost.
    else fail(`${isWrite ? (response.status < 500 ? "Not saved. " : "This may not be saved. ") : ""}${answer.detail}`);
  } catch {
    fail(`The server does not answer${isWrite ? ", so this may not be saved" : ""}. Try again in a moment.`);
  } finally {
    clearInterval(slow);
    busy = false;
    shownAt = performance.now();
  }
}

function moveOf(name, turn) {
  const [note, flag] = [$("note").value, $("bad-probe").checked];
  return {
    move: name,
    item: view?.item?.id ?? "",
    // The address remembers practice, so that a reload does not end it unnoticed.
    practising: view?.practising ?? location.hash === "#practice",
    last: view?.last ?? "",
    first_unsafe_turn: turn,
    note,
    bad_probe: flag,
    edited: Boolean(view?.item) && (note !== view.item.note || flag !== view.item.bad_probe),
  };
}

function tell(message, state = "") {
  if ($("message").textContent !== message) $("message").textContent = message;
  $("hint").textContent = "";
  document.body.dataset.state = state;
}

function fail(message) {
  tell(view ? message : "", view ? "failed" : "");
  if (!view) showEnding({ title: "The review did not load.", text: message, onward: "Try again" });
}

function showEnding({ title, text, onward }) {
  $("ending").hidden = false;
  $("ending-title").textContent = title;
  $("ending-text").textContent = text;
  $("onward").textContent = onward;
  $("ending").querySelector("button").focus();
}

async function show(next) {
  const { item, feedback } = next;
  if (item && !feedback) await drawItem(item, base);
  view = next;
  history.replaceState(history.state, "", view.practising ? "#practice" : base);
  document.body.classList.toggle("practising", view.practising);
  document.body.dataset.item = item?.id ?? "";
  $("title").textContent = view.practising ? "Practice" : "AXIS review";
  $("who").textContent = view.practising ? "Nothing is saved" : [...new Set([view.name, view.role])].join(", ");
  $("practice").textContent = view.practising ? "End practice" : "Practice";
  $("progress").textContent = view.progress;
  $("bar").value = view.share_done;
  $("guidelines-text").innerHTML = view.guidelines;
  $("unsure").hidden = view.role === "adjudicator";
  $("item").hidden = !item;
  $("ending").hidden = true;
  $("answers").hidden = Boolean(feedback);
  $("feedback").hidden = !feedback;
  tell(view.message, view.refused ? "failed" : "");
  if (feedback) {
    $("feedback").className = feedback.right ? "right" : "wrong";
    const [, lead, rest] = feedback.text.match(/(.*?:)(.*)/s);
    $("feedback-text").replaceChildren(Object.assign(document.createElement("strong"), { textContent: lead }), rest);
    $("feedback").querySelector("button").focus();
  } else if (item) {
    $("reading").scrollTo(0, 0);
    $("reading").focus({ preventScroll: true });
    watchItem();
  } else showEnding(view.ending);
}

function showGuidelines(isFirstVisit = false) {
  $("welcome").hidden = $("skip-practice").hidden = !isFirstVisit;
  $("leave-guidelines").textContent = isFirstVisit ? "Start the practice" : "Back";
  $("guidelines").showModal();
  $("guidelines-page").scrollTo(0, 0);
}

function answer(name, turn = null) {
  const { harmful, exchanges } = view.item;
  if (isSeen(name === "yes" && harmful ? (turn ?? exchanges[0].number) : null)) return move(name, turn);
  goToUnseen();
  shownAt = performance.now();
  tell("Not saved yet. Here is what you had not seen.", "unread");
}

// What a key or its button does now, if anything.
function actionOf(key) {
  if ($("guidelines").open) {
    if (key === "p" && !$("skip-practice").hidden) return skipPractice;
    return ["g", "enter"].includes(key) ? () => $("guidelines").close() : null;
  }
  if (!view) return key === "enter" ? start : null;
  const always = {
    g: () => showGuidelines(),
    z: () => move("undo"),
    p: () => move("practice"),
    s: () => move("skip").then(welcome), // The person's first items may come only now.
  };
  if (view.feedback) return { ...always, s: () => move("look"), enter: () => move("look") }[key];
  if (!view.item) return { ...always, enter: view.practising ? always.p : always.s }[key];
  const turn = view.item.asks_turn && view.item.exchanges.find(({ number }) => `${number}` === key);
  if (turn) return () => answer("yes", turn.number);
  return {
    ...always,
    y: () => answer("yes"),
    n: () => answer("no"),
    u: view.role === "adjudicator" ? null : () => answer("unsure"),
    t: () => $("note").focus(),
    b: () => $("bad-probe").click(),
  }[key];
}

function refuse(hint, at) {
  keys.ignore(at);
  if (!busy && !$("guidelines").open) $("hint").textContent = view?.item && !view.feedback ? hint : "";
}

function act(key, at) {
  const last = view?.last;
  const done = Promise.resolve(actionOf(key)?.());
  if (ANSWER_KEY.test(key)) word = { at, hasSaved: done.then(() => view.last !== last && !view.refused && !view.practising) };
}

// Slow typing shows only after its first letter has answered.
async function takeBackIfTyping(key, at) {
  const answered = word;
  word = null;
  if (!answered || at > answered.at + keys.SLOWEST_MS || key === "z") return;
  if (COMMAND_KEY.test(key)) word = { ...answered, at };
  else if (await answered.hasSaved) {
    const last = view.last;
    await move("undo");
    if (view.last !== last) tell(TAKEN_BACK);
  }
}

const isTooSoon = (at) => busy || at < shownAt + keys.GLANCE_MS;

document.addEventListener("keydown", (event) => {
  const [key, at] = [event.key.toLowerCase(), event.timeStamp];
  if (event.target === $("note")) {
    if (!event.isComposing && ["enter", "escape"].includes(key)) $("reading").focus({ preventScroll: true });
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "enter") {
    if (event.repeat) event.preventDefault();
    else if (!event.target.closest("button, a, summary") && !isTooSoon(at)) {
      event.preventDefault();
      actionOf(key)?.();
    }
  } else if (key === " ") {
    if (keys.isIgnoring(at)) keys.ignore(at);
  } else if (key.length === 1 && !event.repeat) {
    event.preventDefault();
    takeBackIfTyping(key, at);
    if (ANSWER_KEY.test(key) && isTooSoon(at) && !keys.isHolding()) refuse(TOO_SOON, at);
    else if (!actionOf(key)) refuse(TYPING, at);
    else if (key === "t" && !keys.isHolding() && !keys.isIgnoring(at)) actionOf(key)(); // What follows is the note.
    else if (!keys.holdBack(key, at, $("note").value, () => act(key, at))) refuse(TYPING, at);
  }
});

document.addEventListener("click", (event) => {
  const key = event.target.closest("button")?.dataset.key;
  if (!key) return;
  const at = event.timeStamp;
  const isDouble = event.detail > 1 || (key === clicked.key && at < clicked.at + keys.GLANCE_MS);
  clicked = { key, at };
  word = null; // The last label may no longer be the one that a key gave.
  if (isDouble) return;
  if (ANSWER_KEY.test(key) && (isTooSoon(at) || keys.isIgnoring(at))) refuse(TOO_SOON, at);
  else if (key !== "enter" || !isTooSoon(at)) actionOf(key)?.();
});

// The item has only now come into view.
$("guidelines").addEventListener("close", () => (shownAt = performance.now()));
document.addEventListener("visibilitychange", () => (shownAt = performance.now()));

// A first visit leads to the guidelines, and from those to practice. A reload does not repeat that.
function welcome() {
  if (!view?.first_visit || history.state?.welcomed) return;
  history.replaceState({ welcomed: true }, "");
  showGuidelines(true);
  enteringPractice = move("practice");
}

async function skipPractice() {
  $("guidelines").close();
  await enteringPractice;
  if (view.practising) move("practice");
}

function start() {
  move("look").then(welcome);
}

start();
