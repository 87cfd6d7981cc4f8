import re

from dsh_lifeline.adapters.dsh.install.card import card_description
from dsh_lifeline.adapters.dsh.install.card_text import CHINESE_SETTINGS, PHRASES
from dsh_lifeline.adapters.dsh.install.plugin_files import plugin_files
from dsh_lifeline.core.json_codec import dumps, loads
from dsh_lifeline.core.settings.fields import described
from dsh_lifeline.core.settings.files import parse_settings
from dsh_lifeline.core.settings.rows import ROWS

CARD = card_description()
FIELDS = [field for row in CARD["rows"] for field in row["fields"]]


def test_every_setting_on_the_card_has_chinese_text():
    settings = [each for kind in ROWS.values() for each in described(kind)]
    assert set(CHINESE_SETTINGS) == {name for name, _, _ in settings}
    for label, help in CHINESE_SETTINGS.values():
        assert label
        assert re.search("[\u4e00-\u9fff]", help)


def test_a_phrase_has_the_same_blanks_in_both_languages():
    for english, chinese in PHRASES.values():
        assert sorted(re.findall(r"{\w+}", english)) == sorted(re.findall(r"{\w+}", chinese))


def test_every_row_group_and_unit_has_a_name():
    needed = {f"row.{row}" for row in ROWS}
    needed |= {f"group.{field['startsGroup']}" for field in FIELDS if field["startsGroup"]}
    needed |= {f"unit.{unit['name']}" for field in FIELDS for unit in field["units"]}
    assert needed == {key for key in PHRASES if key.startswith(("row.", "group.", "unit."))}


def test_every_list_has_the_phrases_for_its_controls():
    for field in FIELDS:
        if field["kind"] == "list":
            needed = {f"{field['key']}.item", f"{field['key']}.add"}
            if len(field["columns"]) == 1:
                needed.add(f"example.{field['key']}")
            else:
                for column in field["columns"]:
                    inside = [f"choice.{choice}" for choice in column.get("choices", ())]
                    needed |= {f"column.{column['key']}", *(inside or [f"example.{column['key']}"])}
            assert needed <= PHRASES.keys()


def test_python_accepts_all_that_the_card_offers():
    for row in CARD["rows"]:
        for field in row["fields"]:
            limits = [field["minimum"], field["maximum"]] if field["kind"] == "integer" else []
            for value in (field["default"], *limits, *field["presets"]):
                parse_settings(ROWS[row["id"]], {field["key"]: value})
            assert all(limit < 2**53 for limit in limits), "JavaScript cannot hold it exactly"


def test_the_installed_package_has_all_that_it_exports():
    files = plugin_files()
    for target in loads(files["package.json"])["exports"].values():
        for language in ("en", "zh"):
            assert target.removeprefix("./").replace("*", language) in files
    assert dumps(CARD) in files["client.js"]
    assert not [name for name in files if name.startswith("client/")]
