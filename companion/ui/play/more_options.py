"""An attack's rarer options share one key, which opens a menu of them."""

from collections import Counter
from collections.abc import Callable, Container

from companion.engine.attack import Option
from companion.engine.kinds import Kind
from companion.text import stat_title
from companion.ui.kit.menu import Menu, MenuItem


def options_in_view(offered: list[Option], chosen: Container[str]) -> list[Option]:
    """Those with a key of their own, those that are chosen, and one entry for each menu."""
    sharing = Counter(option.key for option in offered)
    menus = [Option("more", Kind(), "More options", key, None, False) for key, count in sharing.items() if count > 1]
    return [*(option for option in offered if sharing[option.key] == 1 or option.name in chosen), *menus]


def more_options(options: list[Option], chosen: Container[str], change: Callable[[Option], object]) -> Menu:
    by_name = {option.name: option for option in options}
    items = [
        MenuItem(name, stat_title(name), each.help, "✓" if name in chosen else "") for name, each in by_name.items()
    ]
    return Menu("More options", "", items, lambda names: change(by_name[names[0]]))
