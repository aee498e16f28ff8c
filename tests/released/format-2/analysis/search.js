// Finds words in a unit's messages, whatever their case, line breaks, quotes, dashes and Markdown marks.

const ALIKE = [`'"‘’‚‛“”„‟ʼ′″«»‹›「」『』＂＇`, "-‐‑‒–—−"];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}，。、]/u;
const MARKS = "[*`]{0,4}";
const TYPED_MARKS = /\*\*+|`|^\*(?=\p{L})|(?<=\p{L})\*(?=\P{L}*$)/gu; // Any other star in a query is meant.
const GAP = "(?:[*`]{0,4}[\\s|][-\\s*`#>|]*)"; // A new line may start with a bullet, a heading's mark or a quotation's.

const literal = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;

function characterPattern(character) {
  if (character === "…") return "(?:…|\\.\\.\\.)";
  const alike = ALIKE.find((group) => group.includes(character));
  if (alike) return `[${[...alike].map(literal).join("")}]`;
  const parts = [...character.normalize("NFD")];
  const pattern = parts.length > 1 ? `(?:${literal(character)}|${parts.map(literal).join("")})` : literal(character);
  return UNSPACED.test(character) ? `${pattern}(?:\\s*(?=\\S))?` : pattern;
}

/** The expression that finds a query, or null for an empty one. */
function searchPattern(query) {
  const typed = query.normalize().replaceAll("...", "…").split(/\s+/).filter(Boolean);
  const words = typed.filter((word) => !/^[-*`#>|]+$/.test(word)).map((word) => [...word.replace(TYPED_MARKS, "")]);
  if (!words.length) return typed.length ? new RegExp(typed.map((word) => [...word].map(literal).join("")).join("\\s+"), "gu") : null;
  const patterns = words.map((word, place) => {
    const gap = place ? GAP + (UNSPACED.test(word[0]) ? "?" : "") : "";
    return gap + word.map(characterPattern).join(MARKS);
  });
  return new RegExp(patterns.join(""), "giu");
}

function holds(unit, pattern, repliesOnly) {
  const fits = ([speaker, text]) => (!repliesOnly || speaker === "Agent") && text.search(pattern) >= 0;
  return data.dialogue[unit].search(pattern) >= 0 && messages(unit).some(fits);
}

/** Marks each match in a card. A match may run over several elements of a rendered reply. */
function highlight(card, pattern, repliesOnly) {
  for (const words of card.querySelectorAll(repliesOnly ? ".Agent .words" : ".words")) {
    const pieces = [];
    let text = "";
    (function read(parent) {
      for (const node of parent.childNodes) {
        if (node.nodeType === Node.TEXT_NODE) {
          pieces.push([node, text.length]);
          text += node.data;
          continue;
        }
        const gap = node.matches("strong, em, code, span") ? "" : "\n";
        text += gap;
        read(node);
        text += gap;
      }
    })(words);
    // From the last match back, so that marking one moves no other.
    for (const match of [...text.matchAll(pattern)].reverse()) {
      for (const [node, start] of pieces) {
        const [from, to] = [Math.max(match.index - start, 0), Math.min(match.index + match[0].length - start, node.length)];
        if (from >= to) continue;
        const found = node.splitText(from);
        found.splitText(to - from).before(element("mark", "", found));
      }
      words.closest("details")?.setAttribute("open", "");
    }
  }
}
