"""The canvas itself: what it shows, and the edits that the mouse and the keyboard both make."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.ops.node import shape_text
from core.play.circuit.editor import Box, Editor
from core.play.circuit.wiring import OUTPUT, Point, Port, Wiring
from desktop_app.tasks.circuit import drawing
from desktop_app.tasks.circuit.placing import Places, depth_of, free_place, input_places, places_of
from desktop_app.tasks.circuit.plan import FloorPlan, wire_path
from desktop_app.theme import look
from desktop_app.views.canvas import CENTRE, Canvas, scaled
from desktop_app.widgets.basics import announce, smooth_painter


class Surface(QWidget):
    edited = Signal()
    shown = Signal()
    """The selection, or the numbers on the canvas, have changed."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor, self.selected, self.is_locked = editor, OUTPUT, False
        self.carried: str | None = None
        """The source of the wire that is in the player's hand."""
        self.aim: Port | None = None
        """The port that the wire in hand would go to."""
        self.lifted: Port | None = None
        """The port that the wire in hand was pulled from."""
        self.pointer: QPointF | None = None
        self.ghost: str | None = None
        """The kind of part that is being dragged in from the tray."""
        self.by_keyboard = False
        self.problem = ""
        self._faces: dict[str, tuple[Box, object, QPixmap]] = {}
        self._inputs = input_places(editor.wiring, editor.rule.inputs)
        self._depth = depth_of(editor.rule.draft.wiring)
        self._arranged: tuple[Wiring | None, Places] = None, {}
        self.places = self._own_places()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(self.tr("Wiring canvas"))
        self.setMinimumSize(300, 160)

    @property
    def plan(self) -> FloorPlan:
        return FloorPlan(QRectF(self.rect()), self.places, self.editor.wiring, self._depth)

    def edit(self, change: Callable[[], str | None], pinned: bool = False) -> None:
        """Make a change, which may name a box to select. With `pinned`, no other box moves."""
        if self.is_locked:
            return
        editor, before = self.editor, self.editor.wiring
        self.problem = ""
        try:
            editor.wiring = before.moved(self.places) if pinned else before
            self.selected = change() or self.selected
        except InputError as error:
            editor.wiring, self.problem = before, str(error)
        self.refresh()
        if editor.wiring != before:
            self.edited.emit()

    def refresh(self) -> None:
        self._faces.clear()
        self.put_back()
        self.select(self.selected if self.selected in self.places else OUTPUT)

    def put_back(self) -> None:
        """Whatever is in hand returns to where the wiring has it."""
        self.places = self._own_places()
        self.let_go()

    def _own_places(self) -> Places:
        wiring = self.editor.wiring
        if self._arranged[0] != wiring:
            self._arranged = wiring, places_of(wiring, self._inputs, self._depth)
        return dict(self._arranged[1])

    def let_go(self) -> None:
        self.carried = self.aim = self.lifted = self.pointer = self.ghost = None
        self.update()

    def select(self, id: str) -> None:
        self.selected = id
        self.announce(self.problem or self.described(id))
        self.shown.emit()
        self.update()

    def announce(self, text: str) -> None:
        self.setAccessibleDescription(text)
        announce(self, text)

    def described(self, id: str) -> str:
        boxes, teller = self.editor.boxes, self.editor.rule.teller
        box, sources = boxes[id], self.editor.wiring.sources(id)
        feeds = (boxes[source].title if source else self.tr("nothing") for source in sources)
        said = [box.title]
        said += [
            self.tr("{0} from {1}").format(*pair).strip()
            for pair in zip(box.ports, feeds, strict=True)
        ]
        said += [self.tr("gives {0}").format(teller.written(box.value))] if box.value else []
        return ", ".join([*said, *[box.error] * bool(box.error)])

    def add(self, kind: str, by_keyboard: bool) -> None:
        """A part added by keyboard finds its own place as it is wired."""
        self.by_keyboard = by_keyboard
        at = None if by_keyboard else free_place(self.places)
        self.edit(lambda: self.editor.add(kind, at), pinned=not by_keyboard)
        self.setFocus()

    def remove_selected(self) -> None:
        if self.selected in (wiring := self.editor.wiring).parts:
            self.edit(lambda: self.editor.show(self.editor.wiring.without(self.selected)), True)
        elif self.selected == OUTPUT and wiring.out:
            self.edit(lambda: self.editor.unplug(OUTPUT), pinned=True)

    def swap_selected(self) -> None:
        if self.selected in self.editor.wiring.parts:
            self.edit(lambda: self.editor.swap(self.selected), pinned=True)

    def move_part(self, id: str, at: Point) -> None:
        self.edit(lambda: self.editor.show(self.editor.wiring.moved({id: at})), pinned=True)

    def tidy(self) -> None:
        wiring = self.editor.wiring
        self.edit(lambda: self.editor.show(wiring.moved(dict.fromkeys(wiring.parts))))

    def plug(self, port: Port, source: str, pinned: bool) -> None:
        def change() -> str:
            self.editor.connect(port, source, self.lifted)
            return port.owner

        self.edit(change, pinned)

    def advice(self) -> str:
        """The line at the foot of the canvas."""
        if self.is_locked:
            return self.tr("Pick any box to see its numbers.")
        if self.carried and self.by_keyboard:
            return self.tr("Arrows: choose a port · Space: plug in · Esc: let go")
        if self.by_keyboard:
            return self.tr(
                "Arrows: choose · Space: take a wire · 1–9: add a part · R: swap · "
                "X: cross wires · U: unplug · Delete · Shift+arrows: move · Ctrl+Enter: test"
            )
        if not self.editor.wiring.parts:
            return self.tr("Drag a part down from the tray, or press its number.")
        return self.tr("Drag from dot to dot to wire. Pull a wire's end off to move or drop it.")

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            canvas, plan = Canvas(painter, QRectF(self.rect())), self.plan
            self._draw_wires(canvas, plan)
            for id in plan.rects:
                self._draw_box(canvas, plan, id)
            self._draw_ports(canvas, plan)
            self._draw_hand(canvas, plan)
            self._draw_messages(canvas, plan)

    def _draw_wires(self, canvas: Canvas, plan: FloorPlan) -> None:
        wires = []
        for port, source in plan.wiring.ports():
            if source and port != self.lifted:
                path, box = plan.route(source, port), self.editor.boxes[source]
                drawing.draw_wire(canvas, path, box, self.selected in (source, port.owner))
                wires.append((path, box))
        drawing.draw_tags(canvas, wires)

    def _draw_box(self, canvas: Canvas, plan: FloorPlan, id: str) -> None:
        box, rect = self.editor.boxes[id], plan.rects[id]
        edge, ink = "bad" if box.error else "line", box.role
        caption = " · ".join(filter(None, (box.result, drawing.shape_tag(box))))
        if id == OUTPUT and box.value:
            edge = ink = "good" if self.editor.matches else "bad"
            caption = self.tr("✓ matches") if edge == "good" else self.tr("✕ differs")
        elif id == OUTPUT and (wanted := self.editor.wanted.value):
            caption, ink = shape_text(wanted.shape), "muted"
        if id == self.selected:
            ring = look.colour("accent", 1 if self.hasFocus() else 0.55)
            canvas.box(rect.adjusted(-3, -3, 3, 3), None, ring, 11, 2)
        style = (
            edge,
            rect.size().toTuple(),
            self.devicePixelRatio(),
            look.palette,
            look.text_scale,
        )
        if (kept := self._faces.get(id)) is None or kept[0] is not box or kept[1] != style:
            is_part, note = id in plan.wiring.parts, "?" * (id == OUTPUT)
            face = drawing.face(rect.size(), self.devicePixelRatio(), box, is_part, edge, note)
            self._faces[id] = box, style, face
        canvas.painter.drawPixmap(rect.topLeft() - drawing.RIM, self._faces[id][2])
        if plan.size.height() >= scaled(40):
            drawing.draw_caption(canvas, rect, caption, look.colour(ink))

    def _draw_ports(self, canvas: Canvas, plan: FloorPlan) -> None:
        boxes = self.editor.boxes
        for port, source in plan.wiring.ports():
            if source and port != self.lifted:
                canvas.dot(plan.inlet(port), 4.5, look.colour(boxes[source].role))
            else:
                canvas.dot(plan.inlet(port), 5, look.colour("card"), look.colour("accent"))
        used = {source for _, source in plan.wiring.ports()}
        for id in plan.rects.keys() - {OUTPUT}:
            colour = look.colour(boxes[id].role)
            if id in used:
                canvas.dot(plan.outlet(id), 5.5, colour)
            else:
                canvas.dot(plan.outlet(id), 5, look.colour("card"), colour)

    def _draw_hand(self, canvas: Canvas, plan: FloorPlan) -> None:
        accent = look.colour("accent")
        if self.aim:
            canvas.dot(plan.inlet(self.aim), 10, look.colour("accent", 0.3), accent)
        end = self.pointer or (self.aim and plan.inlet(self.aim))
        if self.carried and end:
            canvas.path(wire_path(plan.outlet(self.carried), end), accent, 3)
        elif self.aim and self.pointer:
            canvas.path(wire_path(self.pointer, plan.inlet(self.aim)), accent, 3)
        elif self.ghost and self.pointer:
            under = plan.box_at(self.pointer) or ""
            is_swap = under in plan.wiring.parts
            rect = plan.rects[under] if is_swap else plan.rect_at(plan.place_of(self.pointer))
            canvas.box(rect, look.colour("grid", 0.9), accent, 9, 2, dashed=True)
            title = "⇄ " * is_swap + self.editor.rule.kinds[self.ghost].label
            canvas.text(rect, title, accent, 13, True, CENTRE)

    def _draw_messages(self, canvas: Canvas, plan: FloorPlan) -> None:
        boxes = self.editor.boxes
        stuck = next((id for id in (self.selected, *boxes) if boxes[id].error), None)
        if stuck and not self.pointer:
            drawing.draw_bubble(canvas, plan.rects[stuck], boxes[stuck].error)
        foot = QRectF(8, self.height() - scaled(18), self.width() - 16, scaled(16))
        colour = look.colour("bad" if self.problem else "muted")
        canvas.text(foot, self.problem or self.advice(), colour, 12, bool(self.problem), CENTRE)
