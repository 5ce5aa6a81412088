"""The screen on which a level is played."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from core.classroom.onwards import level_after
from core.errors import InputError
from core.level.faults import at
from core.level.format import Level
from core.level.glossary import terms_known_in
from core.level.loading import level_path, load_level
from core.level.packs import pack_id_in
from core.level.wire_format import CircuitTask
from core.play.play import open_play
from core.progress.badges import award_badges
from core.progress.progress import STARS
from core.progress.story import Scene, record_seen, scene_due
from core.resources import LEVELS
from desktop_app.notation import notation
from desktop_app.screens.base import Screen
from desktop_app.tasks.area import PlayArea
from desktop_app.tasks.notes import NoteCard
from desktop_app.widgets.basics import button, label
from desktop_app.widgets.confetti import celebrate
from desktop_app.widgets.forms import confirm
from desktop_app.widgets.medal import BadgeCard
from desktop_app.widgets.pack_pictures import PackPictures
from desktop_app.widgets.rich_text import PICTURES, RichText
from desktop_app.widgets.stars import StarRow

if TYPE_CHECKING:
    from desktop_app.window import Window


class PlayScreen(Screen):
    """`level` is a built-in id, a key in a pack, or a path. `afresh` drops an unfinished play."""

    def __init__(
        self,
        window: Window,
        level: str,
        path: Path,
        loaded: Level,
        afresh: bool = False,
        is_opening: bool = False,
    ) -> None:
        found = window.shelf.find(level)
        with at(file=path):
            key = level if found else _key_of_file(window, path, loaded.id)
            salt = window.learner_settings.salt
            checked = bool(found) and path.is_relative_to(LEVELS)  # By the tests.
            self.play = open_play(loaded, window.journal, notation(), key, salt, afresh, checked)
            self.area = PlayArea(self.play, terms_known_in(window.catalog, key))
        super().__init__(window, loaded.title)
        self._pack = found.pack if found else None
        if found and self._pack:
            self.setProperty(PICTURES, PackPictures(partial(self._pack.picture, found.entry)))
            self.back_button.setText(self.tr("← Back"))
        self._source, self._entry = level, window.catalog.find(key)
        if self._entry:
            floor = window.catalog.floors[self._entry.floor]
            self.back_button.setText(f"← {floor.title}")
        if is_opening:
            self.back_button.setText(self.tr("Skip to the tower"))
        self._scene: Scene | None = None
        self._stars = {star: StarRow(1, 1, 16) for star in STARS}
        for star, name in self._star_names().items():
            self.header.addLayout(_beside(self._stars[star], name))
        self.header.addWidget(button(self.tr("Restart"), self.restart, "quiet"))
        self.body.addWidget(self.area, 1)
        self.area.progressed.connect(self._show_stars)
        self.area.won.connect(self._show_win)
        self.area.finished.connect(self._go_on)
        self._show_stars()
        self.area.task.focus_first()
        if self.play.won:
            self._show_win()

    def may_leave(self) -> bool:
        self.area.keep_draft()
        return True

    def go_back(self) -> None:
        if self._scene:
            record_seen(self.game.journal, self._scene)
            self.game.go("scene", scene=self._scene)
        elif self._pack and self.play.key not in self.game.learner_settings.assigned:
            self.game.go("packs", pack=self._pack.id)
        else:
            super().go_back()

    def restart(self) -> None:
        afresh = partial(self.game.go, "play", level=self._source, afresh=True)
        if self.area.is_open and self._would_lose_work():
            question = self.tr("Restart the level, and lose the wiring on the canvas?")
            confirm(self, question, {self.tr("Restart"): afresh})
        else:
            afresh()

    def _would_lose_work(self) -> bool:
        rule, answer = self.play.rule, self.area.task.answer()
        return isinstance(rule.task, CircuitTask) and answer != rule.start()

    def _star_names(self) -> dict[str, str]:
        third = self.tr("On par") if self.play.has_par else self.tr("No wrong try")
        return dict(zip(STARS, (self.tr("Win"), self.tr("No hints"), third), strict=True))

    def _show_stars(self) -> None:
        for star, widget in self._stars.items():
            widget.set_earned(self.play.won if star == "won" else star in self.play.stars)

    def _show_win(self) -> None:
        panel, stars, said = self.area.panel, self.play.stars, self.area.note_card
        heading = self.tr("Floor won!") if self.play.level.boss else self.tr("Level won!")
        title = label(heading, "title")
        title.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        centred = QWidget()
        QHBoxLayout(centred).addWidget(StarRow(len(stars), size=44))
        page = [title, centred]
        if missed := [name for star, name in self._star_names().items() if star not in stars]:
            page.append(label(self.tr("Play again for: {0}").format(", ".join(missed)), "muted"))
        progress, journal = self.game.progress, self.game.journal
        self._scene = scene_due(progress, journal, self.play.key)
        page += [BadgeCard(badge, is_new=True) for badge in award_badges(progress, journal)]
        if said and said.note.text:
            page.append(NoteCard(said.heading.text(), said.note, "good", self.area.roles))
        if self.play.level.outro:
            outro = RichText()
            outro.set_markdown(self.play.level.outro, self.area.roles)
            heading = self.tr("IN A REAL MODEL") if self._entry else self.tr("TO TAKE AWAY")
            page += [label(heading, "caption"), outro]
        panel.fill([*page, button(self.tr("Play again"), self.restart, "quiet")])
        panel.tools.hide()
        following = self._following()
        leave = self.tr("Done") if self._pack else self.tr("To the tower")
        leave = self.tr("Hear the voice →") if self._scene else leave
        panel.main_button.setText(self.tr("Next level →") if following else leave)
        panel.main_button.setFocus()
        celebrate(self.area.task.stage or self.area.board)

    def _following(self) -> str | None:
        if self._scene:
            return None
        assignments = () if self.play.level.boss else self.game.learner_settings.assignments
        pack = list(self._pack.contents.entries) if self._pack else []
        return level_after(self.play.key, self.game.progress, assignments, pack)

    def _go_on(self) -> None:
        if following := self._following():
            self.game.go("play", level=following)
        else:
            self.go_back()


def read_level(window: Window, level: str) -> tuple[Path, Level]:
    if found := window.shelf.find(level):
        return found.entry.path, found.load()
    if pack_id_in(level):
        raise InputError(f"The level “{level}” is not here. Its pack may need adding again.")
    return (path := level_path(level)), load_level(path)


def _key_of_file(window: Window, path: Path, level_id: str) -> str:
    """A file must not earn the stars of a built-in level just by sharing its id."""
    entry = window.catalog.find(level_id)
    return level_id if entry and entry.path == path.resolve() else f"file:{level_id}"


def _beside(star: StarRow, text: str) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setSpacing(2)
    words = label(text, "muted")
    words.setWordWrap(False)
    row.addWidget(star)
    row.addWidget(words)
    return row
