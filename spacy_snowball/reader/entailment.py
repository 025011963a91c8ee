"""An entailment model from the Hugging Face hub or a folder, run on this machine."""

import json
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from ..config import DEFAULT_READER, Resources
from ..errors import SnowballError, require_extra
from .base import Keep, Reader, ReaderQuestion

PINNED_REVISIONS = {DEFAULT_READER: "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"}
# Weights in any other format are pickles, and Python files are code: neither is fetched.
FILES = ["*.safetensors", "*.json", "*.model", "*.txt"]
BATCH, MOST_TOKENS = 16, 256


class EntailmentReader(Reader):
    def __init__(self, name: str, resources: Resources) -> None:
        super().__init__(resources.cache)
        self.name, self._resources = name, resources
        weights = sorted(path.stat().st_mtime_ns for path in Path(name).glob("*.safetensors"))
        self.identity = f"{name} {PINNED_REVISIONS.get(name, weights)}"

    def describe(self) -> str:
        return Path(self.name).name

    def check(self) -> None:
        if not any(self._folder.glob("*.safetensors")):
            raise SnowballError(
                f"The reader {self.name} has no weights in safetensors, the only format that is loaded."
            )
        _entailment_label(self._folder, self.name)

    @cached_property
    def _folder(self) -> Path:
        require_extra("reader", "A reader", "torch", "transformers")
        from huggingface_hub import snapshot_download, try_to_load_from_cache, utils

        if Path(self.name).is_dir():
            return Path(self.name)
        try:
            revision = PINNED_REVISIONS.get(self.name)
            if try_to_load_from_cache(self.name, "model.safetensors", revision=revision):
                utils.disable_progress_bars()
            return Path(snapshot_download(self.name, revision=revision, allow_patterns=FILES, ignore_patterns="*/*"))
        except Exception as error:  # The hub's client raises those of its HTTP library too.
            raise SnowballError(
                f"The reader {self.name} is no folder, and could not be fetched from the Hugging Face hub: "
                f"{str(error).strip().partition(chr(10))[0]}"
            ) from error

    def _read(self, questions: Sequence[ReaderQuestion], keep: Keep) -> None:
        entailed = _entailment_label(self._folder, self.name)
        import torch

        if self._resources.jobs:
            torch.set_num_threads(self._resources.jobs)
        tokenizer, model = _loaded(self._folder, self.identity, self._resources.gpu_id)
        by_length = sorted(questions, key=lambda question: sum(map(len, question)))  # to spare padding
        for start in range(0, len(by_length), BATCH):
            batch = by_length[start : start + BATCH]
            passages, claims = map(list, zip(*batch, strict=True))
            tokens = tokenizer(
                passages, claims, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
            )
            with torch.inference_mode():
                logits = model(**tokens.to(model.device)).logits.float()
            others = logits[:, [n for n in range(logits.shape[1]) if n != entailed]].logsumexp(dim=1)
            for question, verdict in zip(batch, (logits[:, entailed] - others).tolist(), strict=True):
                keep(question, verdict)


def _entailment_label(folder: Path, name: str) -> int:
    try:
        labels = json.loads((folder / "config.json").read_bytes())["id2label"]
        return next(int(number) for number, label in labels.items() if label.lower().startswith("entail"))
    except (OSError, ValueError, KeyError, StopIteration):
        raise SnowballError(
            f"The reader {name} is no entailment model: its config.json has no label 'entailment'. "
            "To use a chat model, serve it, and pass the server's URL."
        ) from None


@lru_cache(maxsize=1)
def _loaded(folder: Path, identity: str, gpu_id: int) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

    logging.disable_progress_bar()
    # A processor that has bfloat16 reads three times as fast with it, and any other far slower.
    has_bfloat16 = any(has for feature, has in torch.cpu.get_capabilities().items() if feature.endswith("_bf16"))
    dtype = torch.bfloat16 if has_bfloat16 and gpu_id < 0 else torch.float32
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model = AutoModelForSequenceClassification.from_pretrained(
            folder, dtype=dtype, use_safetensors=True, trust_remote_code=False
        )
        return tokenizer, model.to("cpu" if gpu_id < 0 else f"cuda:{gpu_id}").eval()
    except Exception as error:  # Each of three libraries has its own for a damaged file.
        raise SnowballError(f"The reader in {folder} could not be loaded: {error}") from error
