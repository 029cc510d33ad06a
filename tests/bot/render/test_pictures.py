from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image, ImageColor

from bot.render.pictures import draw
from bot.render.pictures.battle_map import token_labels
from bot.render.pictures.canvas import RED, drawable
from bot.render.pictures.map_words import extent, shown_part
from rules.model.page import MapPicture, Token, WebPicture


def token(name, square):
    return Token(name, square, "foe", 1, down=False, acting=False)


def field(side, *squares, **more):
    return MapPicture(["." * side] * side, [token(f"Rat {n}", each) for n, each in enumerate(squares, 1)], [], **more)


@pytest.mark.parametrize(
    ("picture", "columns", "rows"),
    [
        (field(16, (0, 0)), range(16), range(16)),
        (field(52), range(52), range(52)),
        (field(52, (30, 20), whole=True), range(52), range(52)),
        (field(52, (0, 51)), range(12), range(40, 52)),
        (field(52, (20, 20), (40, 22)), range(18, 43), range(15, 27)),
        (field(52, (20, 20), area=[(20, 45)]), range(14, 26), range(18, 48)),
    ],
)
def test_a_big_map_is_cropped_to_the_action(picture, columns, rows):
    assert shown_part(picture) == (columns, rows)


def test_a_cropped_map_keeps_its_coordinates():
    picture = field(52, (26, 20))
    assert extent(picture).startswith("Showing U15 to AF26.")
    upload = draw(picture)
    assert "Rat 1 on AA21" in upload.alt
    left_of_its_label = 46 + 6 * 75 + 8, 46 + 6 * 75 + 8  # the seventh square each way, at 75 pixels a square
    drawn = Image.open(BytesIO(upload.data)).convert("RGB").getpixel(left_of_its_label)
    assert drawn == pytest.approx(ImageColor.getrgb(RED), abs=10)


def test_a_name_that_the_font_lacks_is_spelt_in_latin_letters():
    names = ["カキ", "王明 2", "🐉", "Жанна", "Đặng", "e\u0301owyn"]
    assert [drawable(name) for name in names] == ["Kaki", "WangMing 2", "Dragon", "Жанна", "Đặng", "Éowyn"]
    assert token_labels([token(name, (0, 0)) for name in ("カキ", "Kaki", "王明 2")]) == ["Ka", "Kk", "W2"]


def test_pictures_draw_the_spelling_and_describe_the_name_itself():
    def pictures(name):
        battle_map = replace(field(3), tokens=[token(name, (0, 0))])
        return [draw(battle_map), draw(WebPicture([(name, "Ada", "allies", 1)], []))]

    assert [each.data for each in pictures("カキ")] == [each.data for each in pictures("Kaki")]
    assert all("カキ" in each.alt for each in pictures("カキ"))
