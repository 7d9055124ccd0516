import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.display.keymap import Keymap
from haptic_arcade.display.preferences import Preferences, load_preferences, save_preferences

VERSION_1 = """{
  "version": 1, "effects_volume": 0.3, "motor_sound_volume": 0.0, "haptic_strength": 0.7,
  "scope": true, "view": "Overhead", "pad_strengths": {"Pad": 1.5}, "keys": {"scope": "x"},
  "seats": ["keys", null], "games": {"air-hockey": {"puck_speed": 2.4}}
}"""
EXPECTED = Preferences(
    effects_volume=0.3,
    motor_sound_volume=0.0,
    haptic_strength=0.7,
    scope=True,
    view="Overhead",
    pad_strengths={"Pad": 1.5},
    keys={"scope": "x"},
    seats=("keys", None),
    games={"air-hockey": {"puck_speed": 2.4}},
)


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "settings.json"


def test_what_is_saved_comes_back():
    assert load_preferences() == Preferences()
    save_preferences(EXPECTED)
    assert load_preferences() == EXPECTED


@pytest.mark.parametrize(
    "data",
    [
        VERSION_1.encode(),
        VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"),
        VERSION_1.encode("utf-16"),
        VERSION_1.replace("effects_volume", "Effects-Volume").replace("puck_", "PUCK_").encode(),
        VERSION_1.replace("2.4", '"2.4"').replace("true", '"yes"').encode(),
    ],
)
def test_version_1_opens_however_an_editor_saved_it(file, data):
    file.write_bytes(data)
    assert load_preferences() == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"scope": true,\n oops}', "line 2"),
        ("[]", "one JSON object"),
        ("[" * 100_000, "not JSON"),
        (" " * 2_000_000, "limit of 1 MB"),
        ('{"version": 2, "new": 1}', "version 2"),
        ('{"haptic_strength": 7}', "haptic_strength must be a number from 0 to 1"),
        ('{"haptic_strength": NaN}', "haptic_strength must be"),
        ('{"volume": 1}', "no setting 'volume'"),
        ('{"pad_strengths": {"Pad": -1}}', "pad_strengths is not valid"),
        ('{"keys": {"keys1.upp": "i"}}', "No key is called 'keys1.upp'"),
        ('{"keys": {"pause": "nosuchkey"}}', "'nosuchkey' is not a key"),
        ('{"seats": ["sofa", null]}', "'sofa' is not a seat"),
        ('{"games": {"Air_Hockey": {"puck_speed": 99}}}', "from 0.6 to 5"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_explained_and_left_alone(file, text, message):
    file.write_text(text)
    with pytest.raises(ArcadeError, match=message) as refusal:
        load_preferences()
    assert str(file) in str(refusal.value)
    assert file.read_text() == text


def test_a_key_that_is_in_use_is_refused_unless_an_action_only_borrows_it():
    keymap = Keymap.for_all_games({})
    with pytest.raises(ArcadeError, match="O is taken by 'Show the scope'"):
        keymap.rebind("air-hockey.faster", "o")
    for key in ("i", "arrow_up"):
        keymap.rebind("keys2.up", key)
    assert [keymap[name] for name in ("scope", "air-hockey.faster")] == ["o", "arrow_up"]


def test_a_key_that_the_user_chose_wins_over_a_games_usual_one():
    keymap = Keymap.for_all_games({"view": "r", "keys1.left": "n", "keys1.up": "arrow_up"})
    assert [keymap[f"shuffleboard.{name}"] for name in ("reset", "new-puck", "inertia")] == [
        "",
        "",
        "i",
    ]
    assert keymap["air-hockey.faster"] == "arrow_up"


@pytest.mark.parametrize("name", ["scope", "keys1.up", "air-hockey.faster"])
def test_a_key_that_the_user_chose_wins_over_the_one_that_stops_forces(name):
    keymap = Keymap.for_all_games({name: "f"})
    assert (keymap[name], keymap["forces"]) == ("f", "")


def test_the_music_volume_and_the_last_host_are_kept(home):
    home.mkdir()
    (home / "settings.json").write_text('{"version": 1, "music_volume": 0.2, "last_host": "a:1"}')
    assert load_preferences() == Preferences(music_volume=0.2, last_host="a:1")


def test_a_shared_mouse_is_kept_only_for_games_with_turns():
    preferences = Preferences(seats=("mouse", "mouse"))
    assert preferences.seats_for(turns=True) == ("mouse", "mouse")
    assert preferences.seats_for(turns=False) == ("mouse", None)
