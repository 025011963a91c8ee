"""Fill a template. Styles and scripts are inlined, and all values are escaped."""

from pathlib import Path

from ... import __version__


def write_page(path: Path, template: str, **values: object) -> None:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    pages.filters["count"] = "{:,}".format
    pages.filters["percent"] = lambda share: "–" if share is None else f"{share:.0%}"
    page = pages.get_template(template).render(version=__version__, **values)
    path.write_text(page, encoding="utf8", errors="replace")
