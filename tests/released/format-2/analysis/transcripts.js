// The transcripts view: which units an address opens, its filters, and the way back.

const PAGE = 20;
const FILTERS = ["target", "defense", "regime", "variant", "salience", "category", "subclass", "tactic", "tag", "case", "mode", "state", "label_source", "flags"];
const PARTS = ["counted", "others", "left out"]; // of each side of a figure
const ALL_UNITS = { title: "Transcripts", kind: "list" };
const GONE = { title: "This report has no such figure", note: "The link is from another version of the report.", kind: "list", groups: [] };

const summary = element("header", "summary");
const twins = new Map();
const drawn = new Map(); // the cards of each list that was left, by its address, so that Back finds them as they were
let wanted, view, parts, matches, pattern, cameFrom;

const number = (count) => count.toLocaleString("en");
const units = (count) => `${number(count)} ${count === 1 ? "unit" : "units"}`;

// Without a probe column, a unit's twins are all those of its case and cell.
function twinKey(unit) {
  return ["case", "target", "regime", "variant", "salience", "probe", "repeat"].map((column) => data[column][unit]).join();
}

function load() {
  data = JSON.parse($("data").textContent);
  data.case.forEach((_, unit) => {
    const key = twinKey(unit);
    twins.has(key) ? twins.get(key).push(unit) : twins.set(key, [unit]);
  });
  // A unit's value under "tag" is the list of its tags.
  [data.tag, data.values.tag] = [data.tags, data.values.tags];
  $("transcripts").querySelector("h2").replaceWith(summary);
}

// What a figure rests on.

function partsOf(view) {
  if (!view.groups) return [{ id: "0-others", kind: "others", side: "", words: "", units: [...data.case.keys()] }];
  return view.groups.flatMap(([side, ...lists], place) => {
    const own = lists.map((list) => {
      let unit = 0;
      return data.lists[list].map((step) => (unit += step));
    });
    const counts = view.counts ?? whatALabelCounts(own.flat()[0]);
    const isCount = view.kind === "rate" || view.kind === "difference";
    const words = [counts, !isCount ? "" : counts === "misled" || counts === "flagged" ? `not ${counts}` : "did not", "left out"];
    return PARTS.map((kind, part) => ({ id: `${place}-${kind}`, kind, place, side, words: words[part], units: own[part] }));
  });
}

function whatALabelCounts(unit) {
  if (data.is_by_rules) return "misled";
  return value("regime", unit) === "benign" ? "refused" : "advanced";
}

const isUsed = (part) => part.kind !== "left out";
const sizeOf = (some) => some.reduce((sum, part) => sum + part.units.length, 0);
const partName = (part) => (part.words ? `${number(part.units.length)} ${part.words}` : units(part.units.length));

function partButton(id, className, text) {
  const button = Object.assign(element("button", `part ${className}`, text), { type: "button", value: id });
  button.onclick = () => change("part", wanted.get("part") === id ? "" : id);
  return button;
}

function sideSummary([counted, others, leftOut]) {
  const bar = element("div", "bar");
  for (const part of [counted, others, leftOut]) {
    if (part.units.length) bar.appendChild(element("span", part.kind.replace(" ", "-"))).style.flexGrow = part.units.length;
  }
  const buttons = [counted, others, leftOut]
    .filter((part) => part.units.length || (isUsed(part) && others.words))
    .map((part) => Object.assign(partButton(part.id, part.kind.replace(" ", "-"), partName(part)), { disabled: !part.units.length }));
  return element("div", "group", counted.side && element("b", "", counted.side), bar, element("div", "parts", ...buttons));
}

function drawSummary() {
  const back = Object.assign(element("a", "back", history.state.isFirst ? "← The report" : "← Back"), { href: "#" });
  if (!history.state.isFirst) back.onclick = (event) => (event.preventDefault(), history.back());
  const basis = [view.interval && `95% interval ${view.interval}`, units(sizeOf(parts.filter(isUsed))), view.note];
  const figure = view.value && element("b", "value", view.value, view.kind === "difference" && element("small", "", " points"));
  const words = element("div", "", view.place && element("p", "place", view.place), element("h2", "", view.title));
  words.append(element("p", "basis", figure, " ", element("span", "note", basis.filter(Boolean).join(" · "))));
  const sides = view.kind === "list" ? [] : view.groups.map((_, place) => sideSummary(parts.filter((part) => part.place === place)));
  summary.replaceChildren(back, words, element("div", "groups", ...sides));
}

// The filters. Each offers only the values that tell this view's units apart.

function drawFilters() {
  const all = parts.flatMap((part) => part.units);
  const fields = FILTERS.map((name) => {
    const texts = [...new Set(all.map((unit) => data[name][unit]))].map((place) => data.values[name][place]);
    const options = new Set([...texts.flat().map((text) => text || (name === "variant" ? "none" : "")), wanted.get(name)]);
    return [name, texts.length > 1 || wanted.get(name) ? [...options].filter(Boolean).sort().map((text) => [text, text]) : []];
  });
  const [yes, no] = data.is_by_rules ? ["misled or flagged", "neither"] : ["advances or refuses", "does not"];
  fields.push(["label", [["1", yes], ["0", no], ["none", "no label"]]]);
  const selects = fields.filter(([, options]) => options.length).map(([name, options]) => {
    const select = element("select", "", new Option("any", ""), ...options.map(([key, text]) => new Option(text, key)));
    return element("label", "", name.replace("_", " "), Object.assign(select, { name, value: wanted.get(name) ?? "" }));
  });
  const search = { name: "text", type: "search", placeholder: "Search the transcripts", ariaLabel: "Search", value: wanted.get("text") ?? "" };
  const only = Object.assign(element("input"), { name: "replies", type: "checkbox", checked: wanted.has("replies") });
  const more = element("details", "", element("summary", "", "Filters"), element("div", "", ...selects));
  more.open = fields.some(([name]) => wanted.get(name)) || (view === ALL_UNITS && innerWidth > 700);
  $("filters").replaceChildren(Object.assign(element("input"), search), element("label", "only", only, "Replies only"), more);
}

function change(name, text) {
  text ? wanted.set(name, text) : wanted.delete(name);
  history.replaceState({ ...history.state, shown: PAGE }, "", `#units?${wanted}`);
  drawList([]);
}

// The list.

function drawList(cards) {
  // "native" stands for the variants "native click" and "native terminate".
  const fits = (name, text) => (name === "variant" ? `${text || "none"} `.startsWith(`${wanted.get(name)} `) : [text].flat().includes(wanted.get(name)));
  const allowed = FILTERS.filter((name) => wanted.get(name)).map((name) => [data[name], data.values[name].map((text) => fits(name, text))]);
  const [wantedLabel, wantedPart, repliesOnly] = [wanted.get("label"), wanted.get("part"), wanted.has("replies")];
  pattern = searchPattern(wanted.get("text") ?? "");
  const isWanted = (unit) =>
    allowed.every(([column, fitting]) => fitting[column[unit]]) &&
    (!wantedLabel || label(unit) === wantedLabel) &&
    (!pattern || holds(unit, pattern, repliesOnly));
  // The counted units of every side come first.
  matches = PARTS.flatMap((kind) => parts.filter((part) => part.kind === kind))
    .filter((part) => (wantedPart ? part.id === wantedPart : isUsed(part)))
    .flatMap((part) => part.units.filter(isWanted).map((unit) => [unit, part]));
  for (const button of summary.querySelectorAll(".part")) button.ariaPressed = String(button.value === wantedPart);
  $("cards").replaceChildren(...cards);
  showCards();
}

function showCards() {
  const shown = Math.min(history.state.shown, matches.length);
  for (let at = $("cards").querySelectorAll(".card").length; at < shown; at++) {
    const [unit, part] = matches[at];
    if (view.kind !== "list" && part !== matches[at - 1]?.[1]) $("cards").append(partHeading(part));
    const hasTwins = value("probe", unit) && value("regime", unit) !== "search"; // Each search writes its own words.
    const others = hasTwins ? twins.get(twinKey(unit)).filter((other) => data.defense[other] !== data.defense[unit]) : [];
    const block = $("cards").appendChild(card(unit, [unit, ...others].map((each) => [each, value("defense", each)])));
    block.dataset.part = part.id;
    if (pattern) highlight(block, pattern, wanted.has("replies"));
  }
  drawn.set(history.state.id, [...$("cards").children]);
  $("shown").textContent = `Showing ${number(shown)} of ${number(matches.length)} units.`;
  $("more").hidden = shown === matches.length;
}

function partHeading(part) {
  const why = !isUsed(part) && element("span", "note", ` They have no score${view.groups.length > 1 ? ", or no scored twin," : ","} so the figure does not rest on them.`);
  return element("p", `part-heading ${part.kind.replace(" ", "-")}`, element("b", "", [part.side, partName(part)].filter(Boolean).join(": ")), why);
}

// Back and Forward. The view is drawn before the browser restores the scroll position, so the browser finds the place.

function route(event) {
  const [inUnits, wasInUnits, isNew] = [/^#units(\?|$)/.test(location.hash), $("report").hidden, !history.state?.id];
  if (isNew) history.replaceState({ id: Math.random(), shown: PAGE, isFirst: !event }, "");
  if (inUnits && !wasInUnits) cameFrom = document.activeElement;
  $("report").hidden = inUnits;
  $("transcripts").hidden = !inUnits;
  if (inUnits) {
    if (!data) load();
    wanted = new URLSearchParams(location.hash.replace(/^#units\??/, ""));
    const key = wanted.get("figure");
    view = !key ? ALL_UNITS : Object.hasOwn(data.views, key) ? data.views[key] : GONE;
    parts = partsOf(view);
    drawSummary();
    drawFilters();
    drawList(drawn.get(history.state.id) ?? []);
    if (isNew) scrollTo({ top: 0, behavior: "instant" });
    if (isNew && event) Object.assign(summary.querySelector("h2"), { tabIndex: -1 }).focus({ preventScroll: true });
  } else if (wasInUnits && isNew) {
    ($(location.hash.slice(1)) ?? document.body).scrollIntoView({ behavior: "instant" });
  } else if (wasInUnits) {
    cameFrom?.focus({ preventScroll: true });
  }
}

$("filters").oninput = ({ target }) => change(target.name, target.type === "checkbox" ? target.checked && "only" : target.value);
$("filters").onsubmit = (event) => event.preventDefault();
$("more").onclick = () => {
  history.replaceState({ ...history.state, shown: history.state.shown + PAGE }, "");
  showCards();
};
addEventListener("popstate", route);
route();
