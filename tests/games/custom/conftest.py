import pytest

from companion import paths


@pytest.fixture
def duel(players):
    """`duel(ruleset, weapon, us, them)`: Us with a weapon `gun`, and Them. Each is the inside of a table."""

    def make(ruleset, weapon, us="", them="", house=""):
        carrying = ", ".join(filter(None, [us, 'weapons = ["gun"]']))
        table = players(
            ruleset, f"{house}\n[weapons]\ngun = {{ {weapon} }}\n[profiles]\nus = {{ {carrying} }}\nthem = {{ {them} }}"
        )
        table.do("add Us side=a profile=us\nadd Them side=b profile=them")
        return table

    return make


@pytest.fixture
def write():
    """Saves a ruleset among the players' own, and returns its path."""

    def save(text, name="mine"):
        path = paths.rulesets_folder() / f"{name}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return str(path)

    return save
