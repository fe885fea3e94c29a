"""Names the files that can't be imported, so that each is refused as what it is."""

import re

from companion.errors import InputError

AS_ROSTER = "save the list from BattleScribe or New Recruit as .rosz, .ros or .json, or make a CSV file of it"
_AS_CSV = "save the sheet as CSV, and import that"
_BY_FIRST_BYTES = (
    (rb"(?s)PK.*?(?:word/(?:document|_rels)|opendocument\.text)", "a word processor's document", AS_ROSTER),
    (rb"(?s)PK.*?(?:\[Content_Types\]\.xml|xl/work|opendocument\.|Index/Document\.iwa)", "a workbook", _AS_CSV),
    (rb"\xd0\xcf\x11\xe0", "an old Excel workbook", _AS_CSV),
    (rb"%PDF-", "a PDF", AS_ROSTER),
    (rb"\{\\rtf", "a word processor's document", AS_ROSTER),
    (rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|avif)", "a picture", AS_ROSTER),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a", "an archive", "unpack it, and import the roster in it"),
)
_BY_FIRST_TEXT = (
    (r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype html|(?:html|head|meta|body|div|table)\b)", "a web page"),
    (r"\s*<.*?signature=.army builder", "an Army Builder roster"),
    (r"\s*<.*?urn:schemas-microsoft-com:office:spreadsheet", "a workbook"),
)
_PRINTED_LISTS = (
    (r"created with (?:\[url\S*|\[)?battlescribe|^\W*\+\+ .+ \+\+", "BattleScribe's or New Recruit's text"),
    (r"newrecruit|^\+ faction keyword", "New Recruit's text"),
    (r"exported with app version|created with warhammer", "the text of a Warhammer app"),
    (r"[\[(][0-9,.]+ ?(?:pts|points|credits)\b|[-–:] [0-9]+ ?(?:pts|points|credits)$", "a list builder's text"),
)


def refuse_by_start(head: bytes, text: str, source: str) -> None:
    for signature, what, advice in _BY_FIRST_BYTES:
        if re.match(signature, head):
            raise InputError(f"{source} is {what}, which can't be imported: {advice}.")
    for pattern, what in _BY_FIRST_TEXT:
        if re.match(pattern, text, re.IGNORECASE | re.DOTALL):
            advice = _AS_CSV if what == "a workbook" else AS_ROSTER
            raise InputError(f"{source} is {what}, which can't be imported: {advice}.")


def refuse_printed_list(text: str) -> None:
    """Only for text with no header, since a title can give points too. The error follows the file's name."""
    for pattern, what in _PRINTED_LISTS:
        if re.search(pattern, text[:20_000], re.IGNORECASE | re.MULTILINE):
            raise InputError(f"is {what} of an army list, which can't be imported: {AS_ROSTER}.")
