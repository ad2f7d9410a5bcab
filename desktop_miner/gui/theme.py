"""Colours, style sheet and icons, in light and dark."""

import tomllib
from dataclasses import dataclass
from string import Template

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication

from desktop_miner.gui.preferences import Preferences
from desktop_miner.system.installation import resource

APPEARANCES = {"system": "Same as the system", "light": "Light", "dark": "Dark"}
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_SMALLEST_FONT = 10.0


def app_icon() -> QIcon:
    return QIcon(str(resource("icons/app.svg")))


@dataclass(frozen=True)
class Colors:
    window: QColor
    surface: QColor
    raised: QColor
    hover: QColor
    border: QColor
    outline: QColor
    text: QColor
    muted: QColor
    accent: QColor
    fill: QColor
    fill_hover: QColor
    on_fill: QColor
    selection: QColor
    mark: QColor
    mark_current: QColor
    on_mark: QColor
    good: QColor
    warning: QColor
    warning_ground: QColor
    danger: QColor
    kinds: dict[str, QColor]


class Theme(QObject):
    """Styles the application. Widgets that paint themselves read `colors` each time they do."""

    changed = Signal()

    def __init__(self, app: QApplication, preferences: Preferences) -> None:
        super().__init__()
        self._app = app
        self._preferences = preferences
        self._pixmaps: dict[tuple[str, int, int, float], QPixmap] = {}
        self._schemes = tomllib.loads(resource("theme/colors.toml").read_text("utf-8"))
        self.scheme = ""
        self.colors: Colors
        app.setStyle("Fusion")
        font = app.font()
        font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_FONT))
        app.setFont(font)
        self.set_appearance(preferences.choice("appearance", APPEARANCES))
        app.styleHints().colorSchemeChanged.connect(self._apply)

    def set_appearance(self, appearance: str) -> None:
        self.appearance = appearance
        self._preferences.set("appearance", appearance)
        # This only reaches the title bar and native dialogs, and not on every desktop.
        self._app.styleHints().setColorScheme(_SCHEMES.get(appearance, Qt.ColorScheme.Unknown))
        self._apply()

    def font(self, scale: float = 1.0, bold: bool = False) -> QFont:
        font = self._app.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font

    def draw_icon(self, painter: QPainter, name: str, color: QColor, box: QRectF) -> None:
        ratio = painter.device().devicePixelRatioF()
        painter.drawPixmap(box.topLeft().toPoint(), self._pixmap(name, color, round(box.width()), ratio))

    def set_icon(self, button: QAbstractButton, name: str, size: int = 18) -> None:
        """Give a button an icon that follows the theme."""
        colors = self.colors
        primary = button.property("role") == "primary"
        icon = QIcon()
        for ratio in {1.0, *(screen.devicePixelRatio() for screen in self._app.screens())}:
            icon.addPixmap(self._pixmap(name, colors.on_fill if primary else colors.muted, size, ratio))
            icon.addPixmap(self._pixmap(name, colors.accent, size, ratio), QIcon.Mode.Normal, QIcon.State.On)
            icon.addPixmap(self._pixmap(name, colors.outline, size, ratio), QIcon.Mode.Disabled)
        button.setProperty("icon_name", name)
        button.setIconSize(QSize(size, size))
        button.setIcon(icon)

    def _pixmap(self, name: str, color: QColor, size: int, ratio: float) -> QPixmap:
        key = (name, color.rgb(), size, ratio)
        if key not in self._pixmaps:
            drawing = resource(f"icons/{name}.svg").read_bytes().replace(b"currentColor", color.name().encode())
            pixmap = QPixmap(QSize(size, size) * ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                QSvgRenderer(drawing).render(painter)
            pixmap.setDevicePixelRatio(ratio)
            self._pixmaps[key] = pixmap
        return self._pixmaps[key]

    def _apply(self) -> None:
        system = "dark" if self._app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
        scheme = system if self.appearance == "system" else self.appearance
        if scheme == self.scheme:
            return
        self.scheme = scheme
        values = dict(self._schemes[scheme])
        kinds = {kind: QColor(value) for kind, value in values.pop("kinds").items()}
        self.colors = Colors(**{name: QColor(value) for name, value in values.items()}, kinds=kinds)
        size = self._app.font().pointSizeF()
        sheet = Template(resource("theme/style.qss").read_text("utf-8")).substitute(
            values,
            icons=resource("icons").as_posix(),
            title_size=size * 1.9,
            heading_size=size * 1.2,
            small_size=size * 0.9,
        )
        self._app.setPalette(_palette(self.colors))
        self._app.setStyleSheet(sheet)
        for widget in self._app.allWidgets():
            if isinstance(widget, QAbstractButton) and (name := widget.property("icon_name")):
                self.set_icon(widget, name, widget.iconSize().width())
        self.changed.emit()


def _palette(colors: Colors) -> QPalette:
    palette = QPalette(colors.raised, colors.window)
    role = QPalette.ColorRole
    for roles, color in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colors.text),
        ((role.Base, role.AlternateBase, role.ToolTipBase), colors.surface),
        ((role.Highlight, role.Accent), colors.fill),
        ((role.HighlightedText,), colors.on_fill),
        ((role.PlaceholderText,), colors.muted),
        ((role.Link,), colors.accent),
    ):
        for each in roles:
            palette.setColor(each, color)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colors.muted)
    return palette
