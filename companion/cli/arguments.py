"""The subcommands and their flags."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib import import_module

from companion import __version__


def _handler(where: str) -> Callable[[Namespace], object]:
    module, function = where.split(".")
    return lambda arguments: getattr(import_module(f"companion.cli.{module}"), function)(arguments)


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="companion",
        description="Rosters, weapons, dice and odds for miniature wargames. With no command, opens the home screen.",
    )
    top.add_argument("--version", action="version", version=f"Skirmish Companion {__version__}")
    top.set_defaults(run=_handler("screen.home"))
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def subcommand(name: str, handler: str, help: str, campaign: bool = False) -> ArgumentParser:
        sub = commands.add_parser(name, help=help, description=help, allow_abbrev=False)
        sub.set_defaults(run=_handler(handler))
        if campaign:
            sub.add_argument("name", metavar="NAME", help="the campaign")
        return sub

    demo = subcommand("demo", "screen.demo", "Open a copy of an example, in the middle of a battle")
    demo.add_argument("ruleset", nargs="?", metavar="RULESET", help="which game's example")
    play = subcommand("play", "screen.play", "Open a campaign", campaign=True)
    for sub in (demo, play):
        sub.add_argument("--seed", type=int, metavar="N", help="make the app's dice repeatable")

    new = subcommand("new", "campaigns.new", "Create an empty campaign", campaign=True)
    new.add_argument("--ruleset", required=True, metavar="ID_OR_FILE", help="see `companion rulesets`")

    run = subcommand("run", "script.run", "Run table commands without the screen", campaign=True)
    run.add_argument("script", nargs="?", default="-", metavar="SCRIPT", help="a file, or - for standard input")
    run.add_argument("--json", action="store_true", help="print one JSON object per command")
    run.add_argument("--keep-going", action="store_true", help="go on after a refusal")
    run.add_argument("--seed", type=int, metavar="N", help="make the app's dice repeatable")
    run.add_argument("--strict-dice", action="store_true", help="the app rolls nothing itself")

    subcommand("list", "campaigns.list_campaigns", "List campaigns").add_argument(
        "--archived", action="store_true", help="list the archived ones instead"
    )

    bring = subcommand("import", "exchange.import_roster", "Add a roster from a file", campaign=True)
    bring.add_argument("file", metavar="FILE", help="a .csv, .ros or .rosz file, or a saved warband")
    bring.add_argument("--side", metavar="SIDE", help="the side that it joins")
    export = subcommand("export", "exchange.export_roster", "Write the roster as CSV", campaign=True)
    export.add_argument("--side", metavar="SIDE", help="only this side")
    report = subcommand("report", "exchange.report", "Write a battle's report, or the campaign's", campaign=True)
    subject = report.add_mutually_exclusive_group()
    subject.add_argument("--battle", type=int, metavar="N", help="default: the latest")
    subject.add_argument("--campaign", action="store_true", help="the standings, and every battle in brief")
    sheet = subcommand("sheet", "exchange.sheet", "Write a warband's sheet, to print on one page", campaign=True)
    sheet.add_argument("side", metavar="SIDE", help="the warband")
    for sub in (report, sheet):
        sub.add_argument("--format", choices=("md", "markdown", "html"), help="default: by the file's ending, or md")
        sub.add_argument("--html", dest="format", action="store_const", const="html", help="short for --format html")
    for sub in (export, report, sheet):
        sub.add_argument("-o", "--output", metavar="FILE", help="default: standard output")

    rulesets = subcommand("rulesets", "rulesets.list_rulesets", "List rulesets, check one, or copy a starter")
    actions = rulesets.add_subparsers(metavar="ACTION")
    check = actions.add_parser("check", help="Name every fault in a ruleset")
    check.add_argument("file", metavar="FILE")
    check.set_defaults(run=_handler("rulesets.check"))
    copy = actions.add_parser("copy", help="Copy a starter into your rulesets folder, as a game of your own")
    copy.add_argument("starter", metavar="STARTER", help="see `companion rulesets`")
    copy.add_argument("name", metavar="NAME", help="your game's name")
    copy.set_defaults(run=_handler("rulesets.copy"))

    odds = subcommand("odds", "odds.table", "Print a ruleset's weapons against its profiles, with exact odds")
    odds.add_argument("ruleset", metavar="ID_OR_FILE", help="see `companion rulesets`")
    odds.add_argument("--weapons", metavar="A,B", help="default: all")
    odds.add_argument("--targets", metavar="A,B", help="profiles; default: all")
    odds.add_argument("--attacker", metavar="PROFILE", help="default: the first profile that has each weapon")
    odds.add_argument("--dist", metavar="N", help="default: range changes nothing")
    odds.add_argument("--options", default="", metavar="A,B", help="the attack's own, such as cover,mod=-1")

    roll = subcommand("roll", "dice.roll", "Roll any dice")
    roll.add_argument("expression", nargs="+", metavar="EXPR", help="such as 3d6+2, d66 or '10d6 4+'")
    roll.add_argument("--seed", type=int, metavar="N", help="make the dice repeatable")
    subcommand("paths", "campaigns.show_paths", "Say where files are")
    return top
