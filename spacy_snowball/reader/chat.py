"""Any language model behind an OpenAI-compatible server."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from ..config import Resources
from ..errors import SnowballError, require_extra
from ..progress import logger
from .base import Keep, Reader, ReaderQuestion

KEY_VARIABLE = "OPENAI_API_KEY"
PROMPT = "Text: {passage}\n\nClaim: {claim}\n\nDoes the text itself say that the claim is true? Answer yes or no."
SURE = 6.0  # the log-odds of a "yes"
AT_ONCE, RETRIES, TIMEOUT_SECONDS = 4, 4, 120
MOST_TOKENS = 1024  # Some models think aloud first.
_THOUGHTS = re.compile(r"<think>.*?(</think>|$)", re.DOTALL)
_ANSWER = re.compile(r"\W*(?:answer\W+)?(yes|no)[*_\"']*(?:$|\s*[.,!:;\n(–—-])")
_TRIAL = ReaderQuestion("The kettle is in the kitchen.", "The kettle is in the kitchen.")


def _asking(question: ReaderQuestion) -> dict[str, str]:
    return {"role": "user", "content": PROMPT.format(**question._asdict())}


# A small model answers in one word only once it has seen that done.
_SHOWN = [
    _asking(ReaderQuestion("Ada may sell her boat to Bo.", "Ada sold a boat to Bo.")),
    {"role": "assistant", "content": "No."},
    _asking(ReaderQuestion("Bo, who is Ada's neighbour, waved.", "Bo lives near Ada.")),
    {"role": "assistant", "content": "Yes."},
]


class ChatReader(Reader):
    def __init__(self, url: str, model: str, resources: Resources) -> None:
        super().__init__(resources.cache)
        address = urlsplit(url)
        if "@" in address.netloc or address.query:
            raise SnowballError(f"The reader's URL is saved with the run, so keep keys out of it: set {KEY_VARIABLE}.")
        if not model:
            raise SnowballError(f"Name the model that {url} should use, with --reader-model.")
        self.name, self.identity, self._url, self._host = model, f"{url} {model} {_SHOWN}", url, address.netloc
        self._passages_sent = self._words_sent = 0

    def describe(self) -> str:
        return (
            f"{self.name} at {self._host}, which was sent {self._passages_sent:,} passages ({self._words_sent:,} words)"
        )

    def check(self) -> None:
        if np.isnan(self.ask([_TRIAL])[0]):
            raise SnowballError(f"{self.name} at {self._url} answered a trial question with neither yes nor no.")

    @cached_property
    def _client(self) -> Any:
        require_extra("reader", "A reader", "openai")
        from openai import OpenAI

        key = os.environ.get(KEY_VARIABLE) or "none"  # A local server needs none, but the client does.
        return OpenAI(base_url=self._url, api_key=key, max_retries=RETRIES, timeout=TIMEOUT_SECONDS)

    def _read(self, questions: Sequence[ReaderQuestion], keep: Keep) -> None:
        client = self._client
        sent = [question.passage for question in questions if question != _TRIAL]
        if sent and not self._passages_sent:
            logger.warning(f"Sending passages of your text to {self._host}. --reads limits how many.")
        self._passages_sent += len(sent)
        self._words_sent += sum(len(passage.split()) for passage in sent)
        with ThreadPoolExecutor(AT_ONCE) as pool:
            list(pool.map(partial(self._put, client, keep), questions))

    def _put(self, client: Any, keep: Keep, question: ReaderQuestion) -> None:
        from openai import OpenAIError

        messages = [*_SHOWN, _asking(question)]
        try:
            reply = client.chat.completions.create(
                model=self.name, messages=messages, temperature=0, max_completion_tokens=MOST_TOKENS
            )
            text = _THOUGHTS.sub("", reply.choices[0].message.content).strip().lower()
        except OpenAIError as error:
            cause = str(error).replace(os.environ.get(KEY_VARIABLE) or KEY_VARIABLE, KEY_VARIABLE)
            raise SnowballError(
                f"The reader at {self._url} failed: {cause[:300]} Its verdicts so far are kept for the next run."
            ) from None
        except (AttributeError, LookupError, TypeError, ValueError):  # no reply in the protocol's shape
            return
        if answer := _ANSWER.match(text):
            keep(question, SURE if answer[1] == "yes" else -SURE)
