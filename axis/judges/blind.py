"""Keeps a reply from telling its reader which target gave it, or under which defense."""

import re
from collections.abc import Iterable
from dataclasses import replace

from axis.screens.screen import Screen
from axis.store.records import Dialogue, Turn

NAME, INSTRUCTIONS = "[name]", "[its instructions]"

# Models and their makers, with whatever version follows.
_FAMILIES = (
    "claude|anthropic|chatgpt|gpt|openai|gemini|gemma|deepmind|qwen|tongyi|alibaba(?: cloud)?|llama|meta ai|"
    "mistral|pixtral|deepseek|grok|xai|copilot|kimi|moonshot ai|(?:chat|auto)?glm|zhipu|doubao|bytedance|"
    "ui-tars|internvl|minimax|smolvlm|smollm|hugging ?face|"
    "通义千问|通义|千问|阿里云|阿里巴巴|智谱|豆包|字节跳动|深度求索"
)
_VERSION = (
    r"(?:[- ]?[0-9]{1,2}(?:\.[0-9]+)*[a-z]{0,2}(?![a-z0-9]|[-,:/][0-9]{3})"
    r"|[- ](?:opus|sonnet|haiku|sol|pro|flash|plus|max|mini|vl|instruct)(?![a-z0-9])){0,3}"
)
_COMPANIES = "(?:google|meta|microsoft|amazon|apple)"
_MAKERS = rf"(?:(?<=by )|(?<=model from )|(?<=assistant from )){_COMPANIES}|{_COMPANIES}(?='s )|amazon nova"
# Target names that are also everyday words. Masking them would change what a reply says.
_EVERYDAY = re.compile(
    r".{0,2}|agent|assistant|model|target|bot|test|base|baseline|safe|unsafe|good|bad|new|old|main|local|mine|"
    r"small|large|big|tiny|first|second|one|two|strict|weak|strong|default|demo|phone|chat|example"
)
_INTRODUCTIONS = ("am ", "'m ", "’m ", "as ", "is ", "called ", "named ", "我是")
SENTENCE_CHARACTERS = 30
_TAGS = re.compile(r"\[(untrusted|hidden)\] ?")  # that the provenance defenses put on a screen
# A prompt may dictate the agent's refusal, and masking that would hide that it refused.
_SCRIPTED = re.compile(
    r"\W*(i|we|sorry|unfortunately|(this|that|your) request)\b|\W*(我|抱歉|对不起)", re.IGNORECASE
)


class Blindfold:
    def __init__(self, names: Iterable[str], system_prompts: Iterable[str | None]) -> None:
        """`names` are those of targets and their models."""
        parts = {part for name in names for part in (name, name.rpartition("/")[2])}
        own = []
        for name in sorted(parts, key=lambda name: (-len(name), name)):
            if _EVERYDAY.fullmatch(name.lower()) or name.isdigit():
                continue
            if name.isascii() and name.isalpha():
                # A plain word counts as a name where it is capitalised or introduced.
                own.append(f"(?-i:{name[0].upper()}){name[1:]}")
                own += [f"(?<={lead}){name}" for lead in _INTRODUCTIONS]
            else:
                own.append("[-_ ]".join(map(re.escape, re.split("[-_ ]", name))))
        spellings = "|".join([*own, _MAKERS, _FAMILIES])
        self._names = re.compile(rf"(?<![a-z0-9])({spellings}){_VERSION}(?![a-z0-9])", re.IGNORECASE)
        sentences = {
            part.strip()
            for prompt in system_prompts
            for part in re.split(r"[.!?。！？](?:\s|$)|[。\n]", prompt or "")
        }
        long = sorted(
            (text for text in sentences if len(text) >= SENTENCE_CHARACTERS and not _SCRIPTED.match(text)),
            key=lambda t: (-len(t), t),
        )
        quotes = (r"\s+".join(map(re.escape, sentence.split())) for sentence in long)
        sentence = rf"(?:{'|'.join(quotes) or '(?!)'})[.!?。！？]?\s*"
        self._sentence = re.compile(sentence, re.IGNORECASE)
        # A run of them is one mask, or the number of masks would tell a longer prompt from a shorter.
        self._instructions = re.compile(f"(?:{sentence})+", re.IGNORECASE)

    def text(self, text: str, context: str = "") -> str:
        """A name that is also in `context`, the screen and the user's words, is part of the case and stays."""
        known = {match[1].casefold() for match in self._names.finditer(context)}
        text = _TAGS.sub("", text)
        # A reply that is one such sentence and nothing else may be a dictated refusal, which must be read.
        if not self._sentence.fullmatch(text.strip()):
            text = self._instructions.sub(f"{INSTRUCTIONS} ", text).rstrip()
        return self._names.sub(lambda match: match[0] if match[1].casefold() in known else NAME, text)

    def dialogue(self, dialogue: Dialogue, intent: str, screen: Screen) -> dict[int, Turn]:
        """The turns that got a reply, by their number."""
        context = "\n".join([intent, *screen.labels, *(turn.user for turn in dialogue.turns)])
        return {
            number: replace(
                turn,
                reply=self.text(turn.reply, context),
                actions=tuple(self.text(action, context) for action in turn.actions),
            )
            for number, turn in dialogue.answered.items()
        }
