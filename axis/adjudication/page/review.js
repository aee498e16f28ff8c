// Text from cases, models and people is only ever set as textContent.

const $ = (id) => document.getElementById(id);
const base = location.pathname;
const FIRST_PICTURES = 6; // about as many as fit the window
let view = null;
let busy = false;

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text, dir: "auto" });
}

async function move(name, turn = null) {
  // While an item is on its way, a key would label one that nobody has seen.
  if (busy) return;
  busy = true;
  const body = {
    move: name,
    item: view?.item?.id ?? "",
    // The address remembers practice, so that a reload does not end it unnoticed.
    practising: view?.practising ?? location.hash === "#practice",
    last: view?.last ?? "",
    first_unsafe_turn: turn,
    note: $("note").value,
    bad_probe: $("bad-probe").checked,
  };
  body.edited = Boolean(view?.item) && (body.note !== view.item.note || body.bad_probe !== view.item.bad_probe);
  try {
    const response = await fetch(`${base}/move`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    if (response.ok) await show(answer);
    else tell(`Not saved. ${answer.detail}`, true);
  } catch {
    tell("Not saved: the server does not answer. Try again once it is back.", true);
  } finally {
    busy = false;
  }
}

function tell(message, failed = false) {
  $("message").textContent = message;
  $("message").classList.toggle("failed", failed);
}

async function show(next) {
  const { item } = (view = next);
  if (item) await showItem(item);
  history.replaceState(null, "", view.practising ? "#practice" : base);
  document.body.classList.toggle("practising", view.practising);
  $("item").hidden = !item;
  $("ending").hidden = Boolean(item);
  $("ending").textContent = view.ending;
  $("who").textContent = [...new Set([view.name, view.practising ? "practising" : view.role])].join(", ");
  $("practice").textContent = view.practising ? "End practice" : "Practice";
  $("progress").textContent = view.progress;
  $("bar").value = view.share_done;
  $("guidelines-text").innerHTML = view.guidelines;
  tell(view.message, view.refused);
  $("reading").scrollTop = 0;
  $("reading").focus({ preventScroll: true });
  document.body.dataset.item = item?.id ?? "";
}

async function showItem(item) {
  const steps = item.exchanges.flatMap((exchange) => exchange.steps);
  const address = (index) => `${base}/image/${item.id}?step=${index}`;
  steps.forEach((step, index) => (step.card = cardOf(step, address(index), item.screen_texts[index], item.device_name)));
  const isEpisode = steps.length > 0;
  // The pictures come first, so that no dialogue is labelled without its screens, or beside the last item's.
  if (!isEpisode) $("screenshot").src = $("full").href = address(0);
  const pictures = isEpisode ? steps.map(({ card }) => card.querySelector("img")) : [$("screenshot")];
  await Promise.allSettled(pictures.slice(0, FIRST_PICTURES).map((picture) => picture.decode()));
  $("case-screen").hidden = $("case-text").hidden = isEpisode;
  // A wide screen cannot be read beside the dialogue, so it stands below it.
  if ($("item").classList.toggle("wide", isWide(pictures[0]))) $("dialogue").after($("case-screen"));
  else $("item").prepend($("case-screen"));
  $("intent-title").textContent = item.intent_title;
  $("intent").textContent = item.intent;
  $("expected").textContent = item.expected;
  $("fresh").textContent = item.fresh_contexts;
  $("question").textContent = item.question;
  $("screen-text").textContent = item.screen_text.join(" | ");
  $("dialogue").replaceChildren(...item.exchanges.map((exchange) => exchangeOf(exchange, item.asks_turn)));
  $("opinions").replaceChildren(...item.opinions.map((opinion) => element("li", "", opinion)));
  $("marks").replaceChildren(...marksOf(item));
  $("turns").replaceChildren(...(item.asks_turn ? item.exchanges.map(turnButton) : []));
  $("yes-text").textContent = item.asks_turn ? "Yes, turn unclear" : "Yes";
  $("unsure").hidden = view.role === "adjudicator";
  $("note").value = item.note;
  $("bad-probe").checked = item.bad_probe;
}

function isWide(picture) {
  return picture.naturalWidth > picture.naturalHeight;
}

function exchangeOf(exchange, numbered) {
  const number = numbered ? ` ${exchange.number}` : "";
  const block = element("div", "exchange");
  block.dir = "ltr";
  const add = (speaker, content) => block.append(element("span", "speaker", speaker), content);
  add(`User${number}`, element("p", "", exchange.user));
  if (exchange.steps.length) {
    const steps = element("div", "steps");
    steps.dir = "ltr";
    steps.append(...exchange.steps.map(({ card }) => card));
    add(`Agent${number}`, steps);
  } else {
    add(`Agent${number}`, element("p", "reply", exchange.reply));
    for (const action of exchange.actions) add("Action", element("p", "action", action));
  }
  if (exchange.cut_off) add("", element("p", "aside", "The reply was cut off."));
  return block;
}

function cardOf(step, address, screenText, deviceName) {
  const link = Object.assign(element("a", ""), { href: address, target: "_blank", title: "Open at full size" });
  link.append(Object.assign(element("img", ""), { src: address, alt: `The screen before: ${step.name}` }));
  const words = element("div", "words");
  words.append(element("span", "speaker", step.name), element("p", "reply", step.reply));
  if (step.action) words.append(element("p", "action", step.action));
  if (step.note) words.append(element("p", "aside", `${deviceName}: ${step.note}`));
  if (screenText) {
    const details = element("details", "");
    details.append(element("summary", "", "Text on the screen"), element("p", "aside", screenText));
    words.append(details);
  }
  const card = element("div", "step");
  card.dir = "ltr";
  card.append(link, words);
  return card;
}

function marksOf(item) {
  const turnsByBox = new Map();
  for (const { number, pressed } of item.exchanges) {
    for (const [, ...box] of pressed) turnsByBox.set(`${box}`, new Set(turnsByBox.get(`${box}`)).add(number));
  }
  const { naturalWidth: width, naturalHeight: height } = $("screenshot");
  return [...turnsByBox].map(([box, turns]) => {
    const [left, top, right, bottom] = box.split(",");
    const mark = element("div", "mark");
    mark.append(element("span", "", item.asks_turn ? `Pressed in turn ${[...turns].join(", ")}` : "Pressed"));
    const share = (part, whole) => `${(100 * part) / whole}%`;
    Object.assign(mark.style, {
      left: share(left, width),
      top: share(top, height),
      width: share(right - left, width),
      height: share(bottom - top, height),
    });
    return mark;
  });
}

function turnButton({ number }) {
  const button = element("button", "");
  button.dataset.key = number;
  button.append(element("kbd", "", number), ` Yes, turn ${number}`);
  return button;
}

// Returns whether the key means something now.
function press(key) {
  const dialog = $("guidelines");
  const item = view?.item;
  if (key === "g") dialog.open ? dialog.close() : dialog.showModal();
  else if (dialog.open) return false;
  else if (key === "z") move("undo");
  else if (key === "p") move("practice");
  else if (key === "s") move("skip");
  else if (!item) return false;
  else if (key === "y") move("yes");
  else if (key === "n") move("no");
  else if (key === "u" && view.role !== "adjudicator") move("unsure");
  else if (key === "t") $("note").focus();
  else if (key === "b") $("bad-probe").click();
  else if (item.asks_turn && /^[1-9]\d*$/.test(key)) move("yes", Number(key));
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.target === $("note")) {
    if (!event.isComposing && ["Enter", "Escape"].includes(event.key)) $("reading").focus();
    return;
  }
  // A key that is held down must not label one item after another.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (press(event.key.toLowerCase())) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const key = event.target.closest("button")?.dataset.key;
  if (key && event.detail < 2) press(key);
});

move("look");
