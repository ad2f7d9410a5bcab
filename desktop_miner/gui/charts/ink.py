"""The colours and the font that charts are drawn in."""

import tomllib
from dataclasses import dataclass

from PySide6.QtGui import QColor, QFont

from desktop_miner.system.installation import resource

_DARK_TEXT, _LIGHT_TEXT = QColor("#11141a"), QColor("#ffffff")


@dataclass(frozen=True)
class Ink:
    font: QFont
    ground: QColor
    text: QColor
    muted: QColor
    grid: QColor
    accent: QColor
    kinds: dict[str, QColor]

    @classmethod
    def load(cls, scheme: str, font: QFont) -> "Ink":
        """`scheme` is "light" or "dark"."""
        colors, kinds = (
            tomllib.loads(resource(f"theme/{name}.toml").read_text("utf-8"))[scheme] for name in ("colors", "charts")
        )
        basics = (QColor(colors[name]) for name in ("surface", "text", "muted", "border", "accent"))
        ground, text, muted, grid, accent = basics
        return cls(font, ground, text, muted, grid, accent, {kind: QColor(value) for kind, value in kinds.items()})

    def color(self, shade: int | str) -> QColor:
        """The colour of a kind of file, or of the series with that number. Past nine, the colours repeat in tints."""
        if isinstance(shade, str):
            return self.kinds.get(shade, self.kinds["other"])
        series = [color for kind, color in self.kinds.items() if kind != "other"]
        turn, place = divmod(shade, len(series))
        return blend(series[place], (self.ground, self.ground, self.text)[turn % 3], 0.4 if turn % 3 else 0.0)

    def sized(self, scale: float = 1.0, bold: bool = False) -> QFont:
        font = QFont(self.font)
        if font.pixelSize() > 0:
            font.setPixelSize(round(font.pixelSize() * scale))
        else:
            font.setPointSizeF(font.pointSizeF() * scale)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font


def blend(color: QColor, other: QColor, share: float) -> QColor:
    """`color`, with that share of `other` mixed in."""
    red, green, blue = (a + (b - a) * share for a, b in zip(_channels(color), _channels(other), strict=True))
    return QColor.fromRgbF(red, green, blue)


def text_on(fill: QColor) -> QColor:
    """Near black or white, whichever has the better contrast by WCAG's measure."""
    red, green, blue = (((value + 0.055) / 1.055) ** 2.4 for value in _channels(fill))
    return _DARK_TEXT if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.195 else _LIGHT_TEXT


def _channels(color: QColor) -> tuple[float, float, float]:
    return color.redF(), color.greenF(), color.blueF()
