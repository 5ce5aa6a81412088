"""What the mouse and the keyboard do on the canvas."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from core.play.circuit.editor import Editor
from core.play.circuit.wiring import OUTPUT, Port
from desktop_app.tasks.circuit.surface import Surface
from desktop_app.views.canvas import span

_KEY = Qt.Key
_ARROWS: dict[int, tuple[int, int]] = {
    _KEY.Key_Left: (-1, 0),
    _KEY.Key_Right: (1, 0),
    _KEY.Key_Up: (0, -1),
    _KEY.Key_Down: (0, 1),
}
_CLICK_PIXELS = 4
_STRIDE = 16


class WiringCanvas(Surface):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setMouseTracking(True)
        self._pressed_at: QPointF | None = None
        self._grip: QPointF | None = None
        """From the centre of the part that is being moved to the pointer."""

    def let_go(self) -> None:
        self._grip = self._pressed_at = None
        super().let_go()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, plan = event.position(), self.plan
        self.by_keyboard, self.problem = False, ""
        if self.carried or self.aim:  # The second click of click and click.
            self._drop_wire(at)
            return
        end, box = plan.end_at(at), plan.box_at(at)
        if chosen := (end.owner if isinstance(end, Port) else end) or box:
            self.select(chosen)
        if event.button() == Qt.MouseButton.RightButton and box:
            self.remove_selected()
        elif event.button() == Qt.MouseButton.LeftButton and not self.is_locked:
            self._pressed_at = at
            self._take_hold(at, end, box)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, plan = event.position(), self.plan
        if self._grip is not None and self._has_moved(at):
            self.places[self.selected] = plan.place_of(at - self._grip)
        elif (self.carried or self.aim) and not self.by_keyboard:
            self.pointer = at
            self.aim = plan.port_for_drop(at) if self.carried else self.aim
        else:
            shape = Qt.CursorShape
            over_box = shape.PointingHandCursor if plan.box_at(at) else shape.ArrowCursor
            self.setCursor(shape.CrossCursor if plan.end_at(at) else over_box)
            return
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._pressed_at is None:
            return
        if not self._has_moved(at):
            self._grip = self._pressed_at = None
            if self.lifted or self.plan.end_at(at) is None:  # A click on a dot keeps its wire.
                self.put_back()
        elif self._grip is None:
            self._drop_wire(at)
        elif at.y() < 0:  # Back in the tray.
            self.remove_selected()
        else:
            self.move_part(self.selected, self.plan.place_of(at - self._grip))

    def hover_part(self, kind: str, at: QPointF) -> None:
        """A part is on its way from the tray."""
        self.ghost, self.pointer = kind, at if self.rect().contains(at.toPoint()) else None
        self.by_keyboard = False
        self.update()

    def drop_part(self, kind: str, at: QPointF) -> None:
        """Dropped on another part, it takes that one's place and wires."""
        plan, editor = self.plan, self.editor
        if (under := plan.box_at(at) or "") in editor.wiring.parts:
            self.edit(lambda: editor.swap(under, kind), pinned=True)
        elif self.rect().contains(at.toPoint()):
            self.edit(lambda: editor.add(kind, plan.place_of(at)), pinned=True)
        self.let_go()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers, kinds = event.key(), event.modifiers(), list(self.editor.rule.kinds)
        if modifiers & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            event.ignore()
        elif key in _ARROWS:
            self.by_keyboard, self.problem = True, ""
            self._on_arrow(*_ARROWS[key], bool(modifiers & Qt.KeyboardModifier.ShiftModifier))
        elif 0 <= key - _KEY.Key_1 < min(len(kinds), 9):
            self.add(kinds[key - _KEY.Key_1], by_keyboard=True)
        elif action := self._actions().get(key):
            self.by_keyboard = True
            if not event.isAutoRepeat():
                action()
        else:
            event.ignore()

    def _actions(self) -> dict[int, Callable[[], object]]:
        editor, id = self.editor, self.selected
        actions: dict[int, Callable[[], object]] = {
            **dict.fromkeys((_KEY.Key_Space, _KEY.Key_Return, _KEY.Key_Enter), self._take_or_plug),
            **dict.fromkeys((_KEY.Key_Delete, _KEY.Key_Backspace), self.remove_selected),
            _KEY.Key_R: self.swap_selected,
            _KEY.Key_U: lambda: self.edit(lambda: editor.unplug(id)),
        }
        if id in editor.wiring.parts:
            actions[_KEY.Key_X] = lambda: self.edit(lambda: editor.cross(id))
        if self.carried or self.aim:
            actions[_KEY.Key_Escape] = self.let_go
        return actions

    def _take_hold(self, at: QPointF, end: str | Port | None, box: str | None) -> None:
        if isinstance(end, Port):
            self.carried = self.editor.wiring.sources(end.owner)[end.position]
            self.lifted, self.aim = end if self.carried else None, end
        elif end or box in self.editor.rule.inputs:
            self.carried = end or box
        elif box and box != OUTPUT:
            self._grip = at - self.plan.rects[box].center()

    def _has_moved(self, at: QPointF) -> bool:
        return self._pressed_at is not None and span(at - self._pressed_at) > _CLICK_PIXELS

    def _drop_wire(self, at: QPointF) -> None:
        plan, source, port, lifted = self.plan, self.carried, self.aim, self.lifted
        if source:
            port = plan.port_for_drop(at)
        else:  # It was drawn backwards, from an empty port.
            source = end if isinstance(end := plan.end_at(at), str) else plan.box_at(at)
        if port and source and source not in (OUTPUT, port.owner):
            self.plug(port, source, pinned=True)
        elif lifted:
            self.edit(lambda: self.editor.connect(lifted, None), pinned=True)
        self.let_go()

    def _take_or_plug(self) -> None:
        if self.carried and self.aim:
            self.plug(self.aim, self.carried, pinned=False)
        elif self.selected != OUTPUT and not self.is_locked:
            self.carried, fed = self.selected, dict(self.editor.wiring.ports())
            self._aim_at(min(self._ports(self.selected), key=lambda port: bool(fed[port])))
        self.update()

    def _ports(self, source: str) -> list[Port]:
        order = self.plan.in_reading_order()
        return sorted(self.editor.ports_for(source), key=lambda port: order.index(port.owner))

    def _aim_at(self, port: Port) -> None:
        self.aim, self.pointer, box = port, None, self.editor.boxes[port.owner]
        self.announce(self.tr("to {0} {1}").format(box.title, box.ports[port.position]).strip())
        self.update()

    def _on_arrow(self, across: int, down: int, shift: bool) -> None:
        plan = self.plan
        if self.carried:
            self._aim_at(_next_to(self._ports(self.carried), self.aim, across + down))
        elif shift and self.selected in self.editor.wiring.parts:
            centre = plan.rects[self.selected].center() + QPointF(across, down) * _STRIDE
            self.move_part(self.selected, plan.place_of(centre))
        else:
            self.select(plan.neighbour(self.selected, across, down))


def _next_to[Item](items: Sequence[Item], current: Item | None, step: int) -> Item:
    position = next((i for i, item in enumerate(items) if item == current), -1)
    return items[(position + step) % len(items)]
