"""Where the players' files and the shipped data live."""

import os
from pathlib import Path

APP_NAME = "skirmish-companion"


def _under_home() -> Path | None:
    home = os.environ.get("COMPANION_HOME")
    return Path(home).expanduser() if home else None


def data_folder() -> Path:
    if home := _under_home():
        return home
    import platformdirs

    return platformdirs.user_data_path(APP_NAME, appauthor=False)


def settings_file() -> Path:
    if home := _under_home():
        return home / "settings.toml"
    import platformdirs

    return platformdirs.user_config_path(APP_NAME, appauthor=False) / "settings.toml"


def campaigns_folder() -> Path:
    return data_folder() / "campaigns"


def rulesets_folder() -> Path:
    return data_folder() / "rulesets"


def warbands_folder() -> Path:
    return data_folder() / "warbands"


def exports_folder() -> Path:
    return data_folder() / "exports"


def error_log() -> Path:
    return data_folder() / "errors.log"


def shipped(name: str) -> Path:
    """`rulesets` or `saves`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    packed = package / f"_{name}"
    return packed if packed.is_dir() else package.parent / name


def toml_files(folder: Path) -> list[Path]:
    """In order of name, without hidden ones. A folder that can't be read has none."""
    try:
        found = sorted(folder.iterdir())
    except OSError:
        return []
    return [path for path in found if path.suffix.lower() == ".toml" and not path.name.startswith(".")]
