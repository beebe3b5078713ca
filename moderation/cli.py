"""The `heed` command. It lists the commands without importing Django, so that help is instant."""

import ast
import os
import sys
from contextlib import suppress
from pathlib import Path

COMMANDS = Path(__file__).parent / "management" / "commands"


def main() -> None:
    commands = {path.stem: path for path in sorted(COMMANDS.glob("[!_]*.py"))}
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name in commands:
        run_django(["heed", *sys.argv[1:]])
    elif name in ("-h", "--help", "help"):
        print(_usage(commands))
    elif name == "--version":
        from importlib.metadata import version

        print(f"heed {version('heed')}")
    else:
        problem = f"There is no command {name!r}." if name else "Name a command."
        print(f"{problem}\n\n{_usage(commands)}", file=sys.stderr)
        sys.exit(2)


def run_django(argv: list[str]) -> None:
    # Not setdefault: a shell that is set up for another Django project must not redirect Heed.
    os.environ["DJANGO_SETTINGS_MODULE"] = "moderation.settings"
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        django.setup()
        execute_from_command_line(argv)
        sys.stdout.flush()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        with suppress(OSError):
            sys.stdout.flush()
        # An ordinary exit would wait for the threads that are downloading the model.
        os._exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has gone. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _usage(commands: dict[str, Path]) -> str:
    lines = [f"  {name:<10}{_summary(path)}" for name, path in commands.items()]
    return "\n".join(
        ["usage: heed COMMAND [options]", "", *lines, "", "For options, run: heed COMMAND --help"]
    )


def _summary(module: Path) -> str:
    docstring = ast.get_docstring(ast.parse(module.read_bytes())) or ""
    return docstring.partition("\n")[0]
