"""What every page shares: one file, with its styles and scripts inside, that may fetch nothing."""

import base64
import hashlib
import html
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from prosum.transforms.core.wording import calendar_date, clock, counted, length, plain


@cache
def asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _as_text(value: object) -> object:
    """Every string that a template prints loses its control characters too."""
    return Markup(html.escape(plain(value))) if type(value) is str else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FunctionLoader(asset),
    autoescape=True,
    finalize=_as_text,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"clock": clock, "duration": length, "counted": counted, "day": calendar_date}


def page(
    template: str,
    assets: Sequence[str],
    media: Sequence[str] = (),
    scripts: Sequence[str] = (),
    connect: Sequence[str] = (),
    language: str = "en",
    **values: Any,
) -> bytes:
    """A whole document around a template, which gets the values.

    `media`, `scripts` and `connect` say where the page may load sound, load scripts, and fetch.
    """
    style = "\n".join(asset(name) for name in ("base.css", *assets) if name.endswith(".css"))
    script = "\n".join(asset(name) for name in assets if name.endswith(".js"))
    policy = {
        "default-src": "'none'",
        "base-uri": "'none'",
        "form-action": "'none'",
        "img-src": "data:",
        "media-src": " ".join(media) or "'none'",
        "style-src": _hash_source(style),
        "script-src": " ".join([_hash_source(script), *scripts]),
        "connect-src": " ".join(connect) or "'none'",
    }
    document = _TEMPLATES.get_template("page.html").render(
        policy=Markup("; ".join(f"{directive} {sources}" for directive, sources in policy.items())),
        language=language,
        title=values["title"],
        icon=base64.b64encode(asset("icon.svg").encode()).decode(),
        style=Markup(style),
        body=Markup(_TEMPLATES.get_template(template).render(values)),
        script=Markup(script),
    )
    return document.encode()


def _hash_source(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
