"""A small study to run a panel on, and ways to act in it."""

from PIL import Image, ImageDraw

from data.schemes import read_scheme
from petilla.imports.images import import_images
from petilla.panels import rounds
from petilla.panels.desk import Desk
from petilla.panels.questions import Answer
from petilla.panels.raters import enrol
from petilla.panels.room import current_room
from petilla.panels.schemes import change_scheme
from petilla.studies import open_study

UNCHARACTERIZED = {"F6": "uncharacterized"}
BASKET = {"F6": "characterized", "F1": "intralaminar", "F2": "intracolumnar", "F3": "centered", "F5": "common basket"}
MARTINOTTI = BASKET | {"F1": "translaminar", "F3": "displaced", "F4": "ascending", "F5": "Martinotti"}


def scanned_study(folder, cells=4):
    """A study of pictures named secret0, secret1…, with the gardener scheme."""
    (folder / "scans").mkdir()
    for number in range(cells):
        picture = Image.new("L", (60, 80), 255)
        ImageDraw.Draw(picture).line([30, 70, number % 60, number // 60], 0, 2)
        picture.save(folder / "scans" / f"secret{number}.png")
    import_images(folder / "hushed.duckdb", [folder / "scans"])
    study = open_study(folder / "hushed.duckdb")
    change_scheme(study, read_scheme("gardener"))
    return study


def open_panel(folder, cells=4, repeats=0, raters=("ann", "bob")):
    study = scanned_study(folder, cells)
    rounds.start_round(study, rounds.drawable_cells(study), repeats)
    enrol(study, raters)
    return study


def desk_of(study, rater):
    return Desk(current_room(study), rater)


def give(desk, categories):
    desk.save({feature: Answer(category) for feature, category in categories.items()})


def rate_all(study, rater, opinion):
    """Answer the whole queue with `opinion(showing)`."""
    desk = desk_of(study, rater)
    while desk.showing:
        give(desk, opinion(desk.showing))
        desk.go_on()
    return desk
