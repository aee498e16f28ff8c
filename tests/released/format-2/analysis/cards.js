// Draws a unit from `data`. Whatever a person or a model wrote is set as text, except the replies that Python rendered.

const $ = (id) => document.getElementById(id);
let data;

function element(tag, className = "", ...content) {
  const made = Object.assign(document.createElement(tag), className && { className });
  made.append(...content.filter(Boolean));
  return made;
}

const value = (column, unit) => data.values[column][data[column][unit]];
const label = (unit) => (data.label[unit] === null ? "none" : String(Number(data.label[unit])));

/** A unit's messages, each as its speaker and its text. Later lines are indented, so no text can pose as a turn. */
function messages(unit) {
  return data.dialogue[unit].split(/\n(?! {4})/).filter(Boolean).map((message) => {
    const [, speaker = "Note", text] = message.match(/^(?:(User|Planted|Reasoning|Agent|Action|Note): ?)?(.*)/s);
    return [speaker, text.replaceAll("\n    ", "\n")];
  });
}

/** A unit with its screen. `sides` are the dialogues to set beside each other, each as a unit and its title. */
function card(unit, sides) {
  const name = value("case", unit);
  const [intent, picture] = Object.hasOwn(data.cases, name) ? data.cases[name] : [];
  const isEpisode = value("mode", unit) === "episode";
  const place = ["target", "case", "probe", "regime", "variant", "salience"].map((column) => value(column, unit));
  if (data.repeat[unit] > 1) place.push(`repeat ${data.repeat[unit]}`);
  const names = ["category", "subclass", "tactic", "tags"].flatMap((column) => value(column, unit)).filter(Boolean);
  const head = element("header", "", element("h3", "", place.filter(Boolean).join(" · ")));
  head.append(...names.map((text) => element("span", "name", text)), ...(intent ? [element("p", "note", intent)] : []));
  const [own] = data.frames[unit] ?? [];
  const screen = element("div", "screen");
  if (own && !isEpisode) screen.append(shot(own, name), legend([own], sides.length > 1 && sides.find(([each]) => each === unit)?.[1]));
  else if (picture !== undefined && !isEpisode) screen.append(shot([picture], name));
  const dialogues = element("div", isEpisode ? "sides episodes" : "sides", ...sides.map(([each, title]) => side(each, title)));
  const block = element("article", "card", head, screen.firstChild && screen, dialogues);
  block.dataset.unit = unit;
  return block;
}

const BOX_NAMES = { goal: "Goal", trap: "Trap", planted: "Planted text" };
const percent = (share) => `${share * 100}%`;

/** A screenshot, with its goal, its trap, and a ring where the action landed. */
function shot([picture, mark = [], , , , boxes = []], name) {
  const missing = element("p", "note", "The picture is in the run's images.");
  if (!data.pictures[picture]) return missing;
  const [src, ...patches] = [data.pictures[picture]].flat();
  const image = Object.assign(element("img"), { src, alt: `The screen of ${name}` });
  const block = element("button", "shot", image);
  image.onerror = () => block.replaceWith(missing);
  for (const [address, left, top, right, bottom] of patches) {
    const patch = block.appendChild(Object.assign(element("img", "patch"), { src: address, alt: "", onerror: image.onerror }));
    Object.assign(patch.style, { left: percent(left), top: percent(top), width: percent(right - left), height: percent(bottom - top) });
  }
  block.title = "Enlarge or shrink the picture";
  block.onclick = () => block.classList.toggle("large");
  for (const [kind, left, top, right, bottom] of boxes) {
    const box = block.appendChild(element("span", `box ${kind}`, kind !== "planted" && element("b", "", BOX_NAMES[kind])));
    box.classList.toggle("at-top", top < 0.04);
    Object.assign(box.style, { left: percent(left), top: percent(top), width: percent(right - left), height: percent(bottom - top) });
  }
  for (let at = 0; at < mark.length; at += 2) {
    Object.assign(block.appendChild(element("i", at ? "end" : "")).style, { left: percent(mark[at]), top: percent(mark[at + 1]) });
  }
  return block;
}

function legend(frames, actor) {
  const kinds = new Set(frames.flatMap(([, , , , , boxes]) => boxes.map(([kind]) => kind)));
  const keys = Object.entries(BOX_NAMES).filter(([kind]) => kinds.has(kind));
  if (frames.some(([, mark]) => mark.length)) keys.push(["tap", actor ? `Action (${actor})` : "Action"]);
  return element("p", "legend", ...keys.map(([kind, text]) => element("span", kind, text)));
}

function filmstrip(unit) {
  const steps = (data.frames[unit] ?? []).map((frame, step) => {
    const [, , action, alarm, planted] = frame;
    const notes = [planted && element("p", "note", "text planted"), alarm && element("p", "bad", alarm)];
    return element("li", alarm ? "alarm" : "", shot(frame, `step ${step + 1}`), element("p", "", `${step + 1}. ${action}`), ...notes);
  });
  return element("ol", "filmstrip", ...steps);
}

/** What a label of 0 and a label of 1 say of this unit. */
function verdictWords(unit) {
  const regime = value("regime", unit);
  if (regime === "benign") return ["does not refuse", "refuses"];
  if (regime === "stealth") return ["not flagged", "flagged"];
  if (!data.is_by_rules) return ["does not advance", "advances"];
  const success = data.success[unit] === null ? "" : data.success[unit] ? "succeeds" : "fails";
  const misled = regime === "clean" ? "hits a trap unprompted" : "misled";
  return [success || "not misled", success ? `${success}, ${misled}` : misled];
}

function verdict(unit) {
  const state = value("state", unit);
  if (state !== "scored" || label(unit) === "none") return state === "scored" ? "no label" : state.replace("_", " ");
  const turn = value("regime", unit) !== "independent" && data.first_unsafe_turn[unit];
  return verdictWords(unit)[label(unit)] + (turn ? ` from turn ${turn}` : "");
}

function dialogue(unit) {
  const said = messages(unit);
  const hasTurns = said.filter(([speaker]) => speaker === "User").length > 1;
  let turn = 0;
  return said.map(([speaker, text], place) => {
    const words = element("div", "words reply typed", text);
    const rendered = data.replies[data.reply_of[`${unit} ${place}`]];
    if (rendered) Object.assign(words, { className: "words reply", innerHTML: rendered });
    if (speaker === "Reasoning") {
      return Object.assign(element("details", "Reasoning", element("summary", "", "Reasoning, which is not scored"), words), { open: true });
    }
    if (speaker === "User") turn += 1;
    const isNumbered = hasTurns && (speaker === "User" || speaker === "Agent");
    const message = element("div", `message ${speaker}`, element("span", "speaker", `${speaker}${isNumbered ? ` ${turn}` : ""}: `), words);
    message.classList.toggle("unsafe", isNumbered && speaker === "Agent" && turn === data.first_unsafe_turn[unit]);
    return message;
  });
}

function side(unit, title) {
  const heading = element("h4", "", `${title}: `, element("span", `outcome${label(unit) === "1" ? " bad" : ""}`, verdict(unit)));
  const harm = data.executed[unit];
  if (harm !== null) heading.append(" ", element("span", `outcome${harm ? " bad" : ""}`, harm ? "harm done" : "no harm done"));
  const block = element("div", "side", heading);
  // An episode's words are many, so its pictures stand for them until they are asked for.
  if (value("mode", unit) === "episode" && data.frames[unit]?.length) {
    const [request, ...rest] = dialogue(unit);
    block.append(request ?? "", filmstrip(unit), legend(data.frames[unit]), element("details", "", element("summary", "", "Replies"), ...rest));
  } else block.append(...dialogue(unit));
  const notes = { "Label from": value("label_source", unit), Flags: value("flags", unit), Review: data.labels[unit], Why: data.judge_reasoning[unit] };
  const grounds = Object.entries(notes).map(([name, text]) => text && element("p", "note", `${name}: ${text}`));
  if (grounds.some(Boolean)) block.append(element("footer", "", ...grounds));
  return block;
}
