"""Remember answers about documents by the documents' text, whichever shard they come to stand in."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .cache import Cache

# A document's number in its shard, then whatever else is needed to put the question.
Question = tuple[int, ...]


class Memo:
    """What is known on one `topic`. `texts` holds, by shard, the digest of each document's text.

    A shard's answers are filed under its first and last text. Any corpus that has either finds them, however it is cut.
    """

    def __init__(self, cache: Cache, topic: str, texts: Mapping[int, Sequence[str]]) -> None:
        self._cache, self._topic, self._texts = cache, topic, texts
        self._known: dict[str, dict[Question, Any]] = {text: {} for shard in texts.values() for text in shard}
        for key in cache.keys_from(topic):
            if any(text in self._known for text in key.split("-")[1:]):
                for text, answers in cache.get(key) or ():
                    self._known.get(text, {}).update(answers)

    def unanswered(self, shard: int, questions: Iterable[Question]) -> list[Question]:
        return [question for question in dict.fromkeys(questions) if question[1:] not in self._about(shard, question)]

    def answer(self, shard: int, question: Question) -> Any:
        return self._about(shard, question)[question[1:]]

    def add(self, shard: int, questions: Iterable[Question], answers: Iterable[Any]) -> None:
        for question, answer in zip(questions, answers, strict=True):
            self._about(shard, question)[question[1:]] = answer
        texts = self._texts[shard]
        entry = [(text, list(self._known[text].items())) for text in texts if self._known[text]]
        self._cache.put(f"{self._topic}-{texts[0]}-{texts[-1]}", entry)

    def _about(self, shard: int, question: Question) -> dict[Question, Any]:
        return self._known[self._texts[shard][question[0]]]
