"""Read PDF, Word, e-mail and Parquet, each through its own library."""

import email
import email.policy
import io
import mailbox
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from email.message import EmailMessage
from pathlib import Path
from typing import IO, Any

from ..errors import SnowballError, require_extra
from .files import check_expansion, read_bytes, suffix_of
from .pages import main_text
from .records import Document, Layout, encodable, to_document


def _pdf(path: Path, _: Layout) -> Iterator[Document]:
    from pypdf import PdfReader

    for number, page in enumerate(PdfReader(io.BytesIO(read_bytes(path))).pages, 1):
        yield Document(f"{path}:{number}", encodable(page.extract_text()))


def _word(path: Path, _: Layout) -> Iterator[Document]:
    import docx
    from docx.table import Table

    def paragraphs(block: Any) -> Iterable[str]:
        if not isinstance(block, Table):
            return [block.text]
        return ("<tr> " + " ".join(f"<td> {cell.text}" for cell in row.cells) for row in block.rows)  # as in HTML

    with zipfile.ZipFile(file := io.BytesIO(read_bytes(path))) as archive:
        check_expansion(path, sum(member.file_size for member in archive.infolist()))
    blocks = docx.Document(file).iter_inner_content()
    yield Document(str(path), "\n\n".join(text for block in blocks for text in paragraphs(block) if text))


def _message(path: Path, _: Layout) -> Iterator[Document]:
    yield Document(str(path), _message_text(_parse_message(io.BytesIO(read_bytes(path)))))


def _mailbox(path: Path, _: Layout) -> Iterator[Document]:
    if path.suffix.lower() != ".mbox":
        raise SnowballError(f"{path} is a compressed mailbox, which cannot be read in place. Unpack it first.")
    with closing(mailbox.mbox(path, _parse_message, create=False)) as messages:  # type: ignore[arg-type]
        for number, message in enumerate(messages, 1):
            yield Document(f"{path}:{number}", _message_text(message))


def _parse_message(file: IO[bytes]) -> EmailMessage:
    return email.message_from_bytes(file.read(), policy=email.policy.default)


def _message_text(message: Any) -> str:
    """Return the subject and the body, without attachments."""
    body = message.get_body(("plain", "html"))
    text = "" if body is None else body.get_content()
    text = main_text(text) if text and body.get_content_subtype() == "html" else text
    return encodable("\n\n".join(filter(None, (str(message["subject"] or ""), text))))


def _parquet(path: Path, layout: Layout) -> Iterator[Document]:
    require_extra("parquet", "A Parquet file", "pyarrow")
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path if path.suffix.lower() == ".parquet" else io.BytesIO(read_bytes(path))) as file:
        records = (record for batch in file.iter_batches(1000) for record in batch.to_pylist())
        for number, record in enumerate(records, 1):
            yield to_document(record, f"{path}:{number}", layout)


READERS: dict[str, Callable[[Path, Layout], Iterator[Document]]] = {
    ".pdf": _pdf,
    ".docx": _word,
    ".eml": _message,
    ".mbox": _mailbox,
    ".parquet": _parquet,
}


def read_documents(path: Path, layout: Layout) -> Iterator[Document]:
    try:
        yield from READERS[suffix_of(path)](path, layout)
    except SnowballError:
        raise
    except Exception as error:  # These libraries have no one exception for a damaged file.
        raise SnowballError(
            f"{path} cannot be read as {suffix_of(path)} ({error}). Save it again, with no password."
        ) from error
