"""What each named look is in the theme of the moment."""

from collections.abc import Iterable
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.app import App
from textual.markup import parse_style
from textual.strip import Strip

from consensus_tui.render.styled_text import StyledText

_TONES = {"contested": "warning", "reopened": "error", "resolved": "primary", "applied": "success"}
_LOOKS = {
    # Markdown, by its tags.
    "h1": "bold $text-primary",
    "h2": "bold $text-primary",
    **dict.fromkeys(("h3", "h4", "h5", "h6", "th", "strong", "summary"), "bold"),
    "em": "italic",
    "s": "strike",
    "a": "italic $text-primary",
    "code": "$text-accent",
    "kbd": "bold $text-accent",
    "block": "on $surface",
    # Code.
    "comment": "dim italic",
    "keyword": "$text-accent",
    "string": "$text-success",
    "number": "$text-warning",
    **dict.fromkeys(("function", "class", "tag"), "$text-primary"),
    # Ours.
    "muted": "dim",
    "rule": "dim",
    "accent": "$text-primary",
    "good": "$text-success",
    "warning": "$text-warning",
    "bad": "bold $text-error",
    "added": "$text-success on $success-muted",
    "removed": "strike $text-error on $error-muted",
    "new": "$text-success",
    "deleted": "$text-error",
    "open": "on $surface",
    "picked": "not dim $background on $text-primary",
    **{state: f"$text-{tone}" for state, tone in _TONES.items()},
    **{f"{state}-passage": f"underline on ${tone}-muted" for state, tone in _TONES.items()},
    **{f"{state}-active": f"not dim $background on $text-{tone}" for state, tone in _TONES.items()},
}
# The terminal's own colours cannot be blended, and with NO_COLOR there are none.
_UNBLENDED = {
    "block": "",
    "open": "",
    "added": "bold $text-success",
    "removed": "$text-error",
    "picked": "reverse",
    **{f"{state}-passage": f"underline $text-{tone}" for state, tone in _TONES.items()},
    **{f"{state}-active": "bold" for state in _TONES},
}


class Styler:
    """Turns styled text into what Textual draws."""

    def __init__(self, app: App[Any]) -> None:
        self.theme = app.theme
        looks = _LOOKS | _UNBLENDED if app.current_theme.ansi else _LOOKS
        variables = app.get_css_variables()
        styles = {name: parse_style(look, variables).rich_style for name, look in looks.items()}
        self._style = cache(lambda look: sum(filter(None, map(styles.get, look.split())), Style()))

    def strip(self, styled: Iterable[StyledText], width: int, base: Style, look: str = "") -> Strip:
        """Draw a whole line, over a style and a look."""
        base += self._style(look)
        segments = [Segment(part.text, base + self._of(part)) for part in styled if part.text]
        return Strip(segments).adjust_cell_length(width, base)

    def text(self, styled: Iterable[StyledText]) -> Text:
        """Make a label for a stock widget. Unlike a string, it is never read as markup."""
        return Text.assemble(*((part.text, self._of(part)) for part in styled))

    def _of(self, part: StyledText) -> Style:
        style = self._style(part.look)
        return style.update_link(part.link) if part.link else style


_stylers: WeakKeyDictionary[App[Any], Styler] = WeakKeyDictionary()


def styler(app: App[Any]) -> Styler:
    """Give the styler for an app's theme."""
    if app not in _stylers or _stylers[app].theme != app.theme:
        _stylers[app] = Styler(app)
    return _stylers[app]
