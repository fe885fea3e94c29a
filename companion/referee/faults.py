"""A fault of ours goes to a log file, and the player gets one sentence."""

from companion import paths
from companion.errors import InternalError
from companion.text import shorten

MOST_LOG_BYTES = 1_000_000


def recorded(error: BaseException, doing: str) -> InternalError:
    import traceback
    from datetime import datetime

    log = paths.error_log()
    details = "".join(traceback.format_exception(error))
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        if log.exists() and log.stat().st_size > MOST_LOG_BYTES:
            log.replace(log.with_suffix(".old.log"))
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"--- {datetime.now():%Y-%m-%d %H:%M:%S} {doing}\n{details}\n")
        where = f"The details are in {log}."
    except OSError:
        where = f"The details couldn't be written to {log}: {type(error).__name__}: {shorten(str(error), 200)}"
    return InternalError(f"The app went wrong in {shorten(doing)}, and nothing was changed. {where}")
