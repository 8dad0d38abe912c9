"""`course model`: connect a model, with whatever it needs, and check that it works."""

import argparse
import getpass
import os
import sys
from collections.abc import Callable

from course_utils import settings
from course_utils.cli import doctor
from course_utils.dotenv_file import write_settings
from course_utils.errors import CourseError
from course_utils.language import N_, _
from course_utils.local import install, models
from course_utils.local.download import download
from course_utils.passes import default_folder
from course_utils.providers.chat import CHAT_PROVIDERS
from course_utils.providers.embedders import EMBEDDING_PROVIDERS
from course_utils.providers.endpoints import PROVIDERS

CHOICES = {
    "offline": N_("free; follows fixed rules, and knows nothing"),
    "local": N_("free; a 2.5 GB download, for a computer with 8 GB"),
    "local:small": N_("free; 1.8 GB, faster and weaker, for a slow computer"),
    "qwen:qwen-plus": N_("paid by use; needs an Alibaba Cloud (DashScope) key"),
    "deepseek:deepseek-flash": N_("paid by use; needs a DeepSeek key"),
    "openai:gpt-4.1-mini": N_("paid by use; needs an OpenAI key"),
    "compatible:NAME": N_("your own server, such as Ollama or vLLM"),
}
Changes = dict[str, str]  # an empty value turns a line of .env off


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option(
        "setting", nargs="?", metavar="SETTING", help=_("such as local; default: show the choices")
    )
    option("--embeddings", metavar="SETTING", help=_("connect an embedding model, such as local"))
    option("--base-url", metavar="URL", help=_("the server's address, if it is not the usual one"))
    option("--mirror", metavar="URL", help=_("download from here, such as https://hf-mirror.com"))
    option("--new-key", action="store_true", help=_("ask for the key even if one is set"))
    option("--yes", action="store_true", help=_("download without asking"))


def run(args: argparse.Namespace) -> int:
    chosen = args.setting or (None if args.embeddings else choose())
    if not (chosen or args.embeddings):
        return 0
    if chosen and chosen.startswith("local:") and os.path.isfile(chosen[6:]):
        chosen = f"local:{os.path.abspath(chosen[6:])}"  # lessons run from another folder
    if default_folder().is_dir():
        os.chdir(default_folder())  # so that this is the .env that the lessons read
    changes = {"HF_ENDPOINT": args.mirror} if args.mirror else {}
    if chosen:
        prepare("COURSE_MODEL", chosen, args, changes)
    if args.embeddings:
        prepare("COURSE_EMBEDDINGS", args.embeddings, args, changes)
    print(_("Saved in {write_settings}.").format(write_settings=write_settings(changes)))
    for name, value in changes.items():
        if name in os.environ and settings.setting(name) != value:
            print(
                _("But {name} is set in your shell, which beats .env. Remove it there.").format(
                    name=name
                )
            )
    with settings.overridden(changes):
        works = all(doctor.check_models(chat_model=bool(chosen), embedder=bool(args.embeddings)))
    if works:
        print(_("Ready. In an open lesson, run the cells again from the top."))
    else:
        print(_("See docs/troubleshooting.md. To type another key, add --new-key."))
    return 0 if works else 1


def choose() -> str:
    print(
        _("Now: {setting}\n").format(
            setting=settings.redact(settings.setting("COURSE_MODEL") or "offline")
        )
    )
    numbered = {str(number): name for number, name in enumerate(CHOICES, 1)}
    for number, name in numbered.items():
        print(f"{number}  {name:24} {_(CHOICES[name])}")
    print()
    print(_("The whole course sends about 150,000 tokens; see your provider's price for those."))
    typed = ask(_("A number or a setting (Enter keeps it as it is): "))
    chosen = numbered.get(typed, typed)
    return chosen.replace("NAME", ask(_("The model's name: "))) if ":NAME" in chosen else chosen


def ask(question: str, read: Callable[[str], str] = input) -> str:
    try:
        return read(question).strip()
    except EOFError:
        return ""


def prepare(name: str, value: str, args: argparse.Namespace, changes: Changes) -> None:
    """Add what one choice needs to `changes`. Nothing is saved until all of it is there."""
    is_chat = name == "COURSE_MODEL"
    named = CHAT_PROVIDERS if is_chat else EMBEDDING_PROVIDERS
    typed = settings.Entry(value, N_("your command"))
    provider, model = settings.choice(name, ["offline", "local"], named, typed)
    address = "COURSE_BASE_URL" if is_chat else "COURSE_EMBEDDINGS_BASE_URL"
    before, row = PROVIDERS.get(settings.setting(name).partition(":")[0]), PROVIDERS.get(provider)
    if args.base_url and row and row.keys:
        changes[address] = args.base_url
    elif row and before and before.keys not in ((), row.keys) and settings.setting(address):
        changes[address] = ""  # or the new provider's key would go to the old one's server
        print(
            _("{address} was for the other provider, so that line is now turned off.").format(
                address=address
            )
        )
    changes[name] = f"{provider}:{model}" if model else provider
    with settings.overridden(changes):
        if provider == "local":
            fetch(model, is_chat, args.yes)
        elif row:
            if not (row.url or settings.setting(address)):
                changes[address] = ask(
                    _("The server's address, such as http://localhost:11434/v1: ")
                )
            with settings.overridden(changes):
                print(
                    _("Server: {base_url}").format(
                        base_url=settings.redact(settings.base_url(address, row.url))
                    )
                )
            changes |= key_for(row.keys, optional=row.self_hosted, afresh=args.new_key)


def fetch(model: str, is_chat: bool, agreed: bool) -> None:
    def agree(size: str) -> None:
        print(size, flush=True)
        if not agreed and sys.stdin.isatty() and ask(_("Go on? [Y/n] ")).lower().startswith("n"):
            raise CourseError(_("Nothing was downloaded, and your settings are as they were."))

    if is_chat:
        download([name for name in models.locate(model)[1:] if name], agree)
        models.chat_file(model)
        install.install_packages()
    else:
        download(install.embedder_files(model), agree)


def key_for(names: tuple[str, ...], optional: bool, afresh: bool) -> Changes:
    try:
        if not afresh:
            name = settings.api_key(*names)[0]
            print(
                _("Using {name} from {source}.").format(
                    name=name, source=_(settings.lookup(name).source)
                )
            )
            return {}
    except CourseError:
        pass
    question = _("Paste your {names} (it is not shown): ").format(names=names[0])
    if optional:
        question = _("Paste your {names}, or press Enter for none (it is not shown): ").format(
            names=names[0]
        )
    key = ask(question, getpass.getpass if sys.stdin.isatty() else input)
    if not key and optional:
        return {}
    if not key:
        raise CourseError(_("No key was given. docs/models.md says where to get one."))
    return {names[0]: settings.checked_key(names[0], settings.Entry(key, N_("what you typed")))}
