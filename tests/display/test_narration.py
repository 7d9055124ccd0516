import pytest

from haptic_arcade.display.commentary import with_code_spelt
from haptic_arcade.display.menu import Menu, Page, Row
from haptic_arcade.display.narration import what_changed


class Form:
    def __init__(self):
        self.menu, self.level, self.name, self._before = Menu(), 1, "", None
        self.menu.open(self.page)

    def page(self):
        rows = [
            Row("Level", value=str(self.level), adjust=self.adjust, hint="How hard"),
            Row("Name", value="Type it", text=self.name, retype=self.retype),
            Row(
                "More", lambda: self.menu.open(lambda: Page("More", [Row("Back", self.menu.back)]))
            ),
            Row("Fail", lambda: setattr(self.menu, "notice", "No.\n    bad = line")),
        ]
        return Page("Form", rows, "Fill it in.", "Esc leaves.", ("Best", "3 s"), [("A", "1   B")])

    def adjust(self, direction):
        self.level = min(self.level + direction, 2)

    def retype(self, text):
        self.name = text

    def after(self, *moves):
        for move in moves:
            self.menu.move(move)
        before, self._before = self._before, self.menu.showing()
        return what_changed(before, self._before)


@pytest.fixture
def form():
    form = Form()
    form.first_words = form.after()
    return form


def test_a_page_is_read_whole_once(form):
    assert form.first_words == (
        "Form. Fill it in. A: 1, B. Level, 1, adjustable, 1 of 4. How hard. Best: 3 s. Esc leaves."
    )
    assert form.after() == ""
    assert form.after("down", "down", "choose") == "More. Back, 1 of 1."
    assert form.after("back") == "Form. More, 3 of 4."


def test_a_value_is_said_as_it_changes_and_at_its_limit(form):
    assert [form.after("right"), form.after("right"), form.after()] == ["2.", "2.", ""]


def test_typing_is_echoed(form):
    assert form.after("down") == "Name, Type it, text field, 2 of 4."
    form.menu.type("typed", "a")
    form.menu.type("typed", ".")
    assert form.after() == "a, dot."
    form.menu.type("backspace", "")
    assert form.after() == "dot erased."


def test_a_notice_is_said_each_time_that_it_is_earned(form):
    form.after("up")
    assert form.after("choose") == form.after("choose") == "No. bad = line."


def test_a_join_code_is_spelt():
    assert with_code_spelt("Join pc with the code K5-Q.") == "Join pc with the code K, 5, dash, Q."
