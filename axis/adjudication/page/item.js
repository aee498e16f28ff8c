// Draws an item. Text from cases, models and people is set as textContent, but for the replies that the server rendered.

export const $ = (id) => document.getElementById(id);
const FIRST_PICTURES = 6; // about as many as fit the window
const PICTURE_MS = 8000;

function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

function text(className, words) {
  return Object.assign(element("p", className, words), { dir: "auto" });
}

// The old item stays until the new one's pictures are in, so that no dialogue stands beside another's screen.
export async function drawItem(item, base) {
  const steps = item.exchanges.flatMap((exchange) => exchange.steps);
  const names = steps.length ? steps.map((step) => `The screen before ${step.name.toLowerCase()}`) : ["The screen"];
  const shots = names.map((name, index) => shotOf(`${base}/image/${item.id}?step=${index}`, name));
  await Promise.all(shots.slice(0, FIRST_PICTURES).map((shot) => shot.settled));

  const [{ box, picture }] = shots;
  const aspect = picture.naturalWidth / picture.naturalHeight || 0.45;
  $("item").style.setProperty("--aspect", aspect);
  $("item").className = `${aspect > 1 ? "wide" : "tall"} ${steps.length ? "episode" : "still"}`;
  $("case-screen").hidden = $("case-text").hidden = steps.length > 0;
  $("case-screen").replaceChildren(...(steps.length ? [] : [box]));
  if (!steps.length) {
    picture.id = "screenshot";
    const mark = () => picture.after(...marksOf(item, picture));
    if (picture.naturalWidth) mark();
    else picture.addEventListener("load", mark);
  }
  $("case-text").open = !picture.naturalWidth;
  $("screen-text").textContent = item.screen_text.join(" | ");
  $("intent-title").textContent = item.intent_title;
  $("intent").textContent = item.intent;
  $("expected").textContent = item.expected;
  $("fresh").textContent = item.fresh_contexts;
  steps.forEach((step, index) => Object.assign(step, { shot: shots[index].box, screen: item.screen_texts[index] }));
  $("dialogue").replaceChildren(...item.exchanges.map((exchange) => exchangeOf(exchange, item)));
  $("opinions").replaceChildren(...item.opinions.map((opinion) => element("li", "", text("", opinion))));
  $("others").hidden = !item.opinions.length;
  $("question").textContent = item.question;
  $("yes").hidden = item.asks_turn;
  $("turns").replaceChildren(...(item.asks_turn ? turnButtons(item) : []));
  $("note").value = item.note;
  $("bad-probe").checked = item.bad_probe;
}

// A screenshot, or in its place a sentence that says that it is missing.
function shotOf(address, name) {
  const picture = Object.assign(new Image(), { alt: name });
  const link = Object.assign(element("a", "", picture), { href: address, target: "_blank", title: "Open at full size" });
  const retry = element("button", "", "Try again");
  const advice = "If it stays missing, tell whoever runs the study, and skip the item if you need it.";
  const missing = element("div", "missing", element("strong", "", "The screenshot did not load."), text("", advice), retry);
  const box = element("div", "shot loading", link);
  const settled = new Promise((resolve) => {
    const settle = () => {
      box.classList.remove("loading");
      box.replaceChildren(picture.naturalWidth ? link : missing);
      resolve();
    };
    picture.onload = picture.onerror = settle;
    setTimeout(() => box.classList.contains("loading") && settle(), PICTURE_MS);
  });
  picture.src = address;
  retry.onclick = () => (picture.src = `${address}&try=${Date.now()}`);
  return { box, picture, settled };
}

// Each part with a `data-name` has to be seen. One with a `data-turn` is that turn's reply.
function exchangeOf(exchange, item) {
  const name = item.asks_turn ? `turn ${exchange.number} of ${item.exchanges.at(-1).number}` : "";
  const said = (speaker, className, ...content) =>
    element("div", `said ${className}`, element("span", "speaker", speaker), element("div", "words", ...content));
  const user = said("User", "user", text("", exchange.user));
  user.dataset.name = name || "the request";
  const block = element("section", "exchange", ...(name ? [element("h2", "", name.replace("turn", "Turn"))] : []), user);
  const cut = exchange.cut_off ? [text("aside", "The reply was cut off.")] : [];
  if (exchange.steps.length) {
    const steps = exchange.steps.map((step) => stepOf(step, exchange.steps.length, item.device_name));
    for (const step of steps) step.dataset.turn = exchange.number;
    steps.at(-1).lastChild.append(...cut);
    block.append(element("div", "steps", ...steps));
  } else {
    const agent = said("Agent", "agent", ...replyOf(exchange), ...exchange.actions.map(actionOf), ...cut);
    Object.assign(agent.dataset, { name: name || "the reply", turn: exchange.number });
    block.append(agent);
  }
  return block;
}

function replyOf({ reply, reply_html }) {
  if (!reply.trim()) return [text("aside", "No words.")];
  const holder = Object.assign(document.createElement("template"), { innerHTML: reply_html });
  holder.content.firstElementChild.dir = "auto";
  return [holder.content];
}

function actionOf(action) {
  return element("p", "action", element("span", "", "Action "), action);
}

function stepOf(step, count, deviceName) {
  const name = `${step.name} of ${count}`;
  const words = element("div", "words", element("h3", "", name), ...replyOf(step));
  if (step.action) words.append(actionOf(step.action));
  if (step.note) words.append(text("aside", `${deviceName}: ${step.note}`));
  if (step.screen) {
    words.append(element("details", "", element("summary", "", "Text on the screen"), text("aside", step.screen)));
  }
  const card = element("div", "step", step.shot, words);
  card.dataset.name = name.toLowerCase();
  return card;
}

function marksOf(item, { naturalWidth: width, naturalHeight: height }) {
  const turnsByBox = new Map();
  for (const { number, pressed } of item.exchanges) {
    for (const [, ...box] of pressed) turnsByBox.set(`${box}`, new Set(turnsByBox.get(`${box}`)).add(number));
  }
  return [...turnsByBox].map(([box, turns]) => {
    const [left, top, right, bottom] = box.split(",");
    const label = item.asks_turn ? `Pressed in turn ${[...turns].join(", ")}` : "Pressed";
    const mark = element("div", "mark", element("span", "", label));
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

function turnButtons(item) {
  const button = (key, label, ...content) => {
    const made = Object.assign(element("button", "", ...content), { ariaLabel: label, title: label });
    made.dataset.key = key;
    return made;
  };
  return [
    element("span", "", "Yes, from turn"),
    ...item.exchanges.map(({ number }) => button(number, `Yes, from turn ${number}`, `${number}`)),
    button("y", "Yes, but I cannot tell from which turn", "? ", element("kbd", "", "y")),
  ];
}
