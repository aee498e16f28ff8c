// Text from cases, models and people is only ever set as textContent.

const $ = (id) => document.getElementById(id);
const base = location.pathname;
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
    first_unsafe_turn: turn,
    note: $("note").value,
    bad_probe: $("bad-probe").checked,
  };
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
  if (item) {
    // The picture comes first, so that no dialogue ever stands beside the last item's screen.
    $("screenshot").src = $("full").href = `${base}/image/${item.id}`;
    await $("screenshot").decode().catch(() => {});
    showItem(item);
  }
  $("item").hidden = !item;
  $("ending").hidden = Boolean(item);
  $("ending").textContent = view.ending;
  $("who").textContent = [...new Set([view.name, view.practising ? "practising" : view.role])].join(", ");
  $("practice").textContent = view.practising ? "End practice" : "Practice";
  $("progress").textContent = view.progress;
  $("bar").value = view.share_done;
  $("guidelines-text").innerHTML = view.guidelines;
  tell(view.message);
  $("reading").scrollTop = 0;
  $("reading").focus({ preventScroll: true });
  document.body.dataset.item = item?.id ?? "";
}

function showItem(item) {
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
  $("note").value = "";
  $("bad-probe").checked = false;
}

function exchangeOf(exchange, numbered) {
  const number = numbered ? ` ${exchange.number}` : "";
  const rows = [
    [`User${number}`, "", exchange.user],
    [`Agent${number}`, "reply", exchange.reply],
    ...exchange.actions.map((action) => ["Action", "action", action]),
    ...(exchange.cut_off ? [["", "aside", "The reply was cut off."]] : []),
  ];
  const block = element("div", "exchange");
  block.dir = "ltr";
  for (const [speaker, kind, text] of rows) block.append(element("span", "speaker", speaker), element("p", kind, text));
  return block;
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
    mark.append(element("span", "", item.asks_turn ? `Tapped in turn ${[...turns].join(", ")}` : "Tapped"));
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
