// The comparison page's flips. They are parsed when first asked for, and drawn a page at a time by cards.js.

const PAGE = 20;
let matches;

function filter(wanted) {
  const filters = [...$("filters").elements].map(({ name }) => [name, wanted.get(name)]).filter(([, text]) => text);
  matches = [...data.flips.keys()].filter((flip) => filters.every(([name, text]) => [data.flips[flip][name]].flat().includes(text)));
  $("cards").replaceChildren();
  showMore();
}

function showMore() {
  const from = $("cards").childElementCount;
  $("cards").append(...matches.slice(from, from + PAGE).map(flipCard));
  const [shown, all] = [$("cards").childElementCount, matches.length];
  const counts = `${shown.toLocaleString("en")} of ${all.toLocaleString("en")} ${all === 1 ? "flip" : "flips"}`;
  $("shown").textContent = all ? `Showing ${counts}, the worst first.` : "No flip fits these filters.";
  $("more").hidden = shown === all;
}

/** Flip n has the units 2n and 2n + 1. */
function flipCard(flip) {
  const { direction, words, defense, note } = data.flips[flip];
  const drawn = card(2 * flip + 1, [[2 * flip, "Before"], [2 * flip + 1, "After"]]);
  drawn.classList.add("flip", direction);
  drawn.firstChild.prepend(element("p", "change", element("b", "", words), ` under ${defense}. ${note}`));
  return drawn;
}

function route() {
  const [inFlips, wasInFlips] = [location.hash.startsWith("#flips"), $("report").hidden];
  $("report").hidden = inFlips;
  $("transcripts").hidden = !inFlips;
  if (inFlips) {
    data ??= JSON.parse($("data").textContent);
    const wanted = new URLSearchParams(location.hash.split("?")[1]);
    for (const field of $("filters").elements) field.value = wanted.get(field.name) ?? "";
    filter(wanted);
    scrollTo(0, 0);
  } else if (wasInFlips) {
    // Back returns to the reader's place. A link in the bar makes a new entry, which has none.
    if (history.state) scrollTo(0, history.state.place);
    else $(location.hash.slice(1))?.scrollIntoView();
  }
}

$("filters").oninput = () => {
  const wanted = new URLSearchParams([...new FormData($("filters"))].filter(([, text]) => text));
  history.replaceState(null, "", `#flips?${wanted}`);
  filter(wanted);
};
$("more").onclick = showMore;
addEventListener("click", () => {
  if (!$("report").hidden) history.replaceState({ place: scrollY }, "");
});
addEventListener("hashchange", route);
route();
