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
from course_utils.local import install, models
from course_utils.local.download import download
from course_utils.passes import default_folder
from course_utils.providers.chat import CHAT_PROVIDERS
from course_utils.providers.embedders import EMBEDDING_PROVIDERS
from course_utils.providers.endpoints import PROVIDERS

CHOICES = {
    "offline": "free; follows fixed rules, and knows nothing",
    "local": "free; a 2.5 GB download, for a computer with 8 GB",
    "local:small": "free; 1.8 GB, faster and weaker, for a slow computer",
    "qwen:qwen-plus": "paid by use; needs an Alibaba Cloud (DashScope) key",
    "deepseek:deepseek-flash": "paid by use; needs a DeepSeek key",
    "openai:gpt-4.1-mini": "paid by use; needs an OpenAI key",
    "compatible:NAME": "your own server, such as Ollama or vLLM",
}
Changes = dict[str, str]  # an empty value turns a line of .env off


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("setting", nargs="?", metavar="SETTING", help="such as local; default: show the choices")
    option("--embeddings", metavar="SETTING", help="connect an embedding model, such as local")
    option("--base-url", metavar="URL", help="the server's address, if it is not the usual one")
    option("--mirror", metavar="URL", help="download from here, such as https://hf-mirror.com")
    option("--new-key", action="store_true", help="ask for the key even if one is set")
    option("--yes", action="store_true", help="download without asking")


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
    print(f"Saved in {write_settings(changes)}.")
    for name, value in changes.items():
        if name in os.environ and settings.setting(name) != value:
            print(f"But {name} is set in your shell, which beats .env. Remove it there.")
    with settings.overridden(changes):
        works = all(doctor.check_models(chat_model=bool(chosen), embedder=bool(args.embeddings)))
    if works:
        print("Ready. In an open lesson, run the cells again from the top.")
    else:
        print("See docs/troubleshooting.md. To type another key, add --new-key.")
    return 0 if works else 1


def choose() -> str:
    print(f"Now: {settings.redact(settings.setting('COURSE_MODEL') or 'offline')}\n")
    numbered = {str(number): name for number, name in enumerate(CHOICES, 1)}
    for number, name in numbered.items():
        print(f"{number}  {name:24} {CHOICES[name]}")
    print("\nThe whole course sends about 150,000 tokens; see your provider's price for those.")
    typed = ask("A number or a setting (Enter keeps it as it is): ")
    chosen = numbered.get(typed, typed)
    return chosen.replace("NAME", ask("The model's name: ")) if ":NAME" in chosen else chosen


def ask(question: str, read: Callable[[str], str] = input) -> str:
    try:
        return read(question).strip()
    except EOFError:
        return ""


def prepare(name: str, value: str, args: argparse.Namespace, changes: Changes) -> None:
    """Add what one choice needs to `changes`. Nothing is saved until all of it is there."""
    is_chat = name == "COURSE_MODEL"
    named = CHAT_PROVIDERS if is_chat else EMBEDDING_PROVIDERS
    typed = settings.Entry(value, "your command")
    provider, model = settings.choice(name, ["offline", "local"], named, typed)
    address = "COURSE_BASE_URL" if is_chat else "COURSE_EMBEDDINGS_BASE_URL"
    before, row = PROVIDERS.get(settings.setting(name).partition(":")[0]), PROVIDERS.get(provider)
    if args.base_url and row and row.keys:
        changes[address] = args.base_url
    elif row and before and before.keys not in ((), row.keys) and settings.setting(address):
        changes[address] = ""  # or the new provider's key would go to the old one's server
        print(f"{address} was for the other provider, so that line is now turned off.")
    changes[name] = f"{provider}:{model}" if model else provider
    with settings.overridden(changes):
        if provider == "local":
            fetch(model, is_chat, args.yes)
        elif row:
            if not (row.url or settings.setting(address)):
                changes[address] = ask("The server's address, such as http://localhost:11434/v1: ")
            with settings.overridden(changes):
                print(f"Server: {settings.redact(settings.base_url(address, row.url))}")
            changes |= key_for(row.keys, optional=row.self_hosted, afresh=args.new_key)


def fetch(model: str, is_chat: bool, agreed: bool) -> None:
    def agree(size: str) -> None:
        print(size, flush=True)
        if not agreed and sys.stdin.isatty() and ask("Go on? [Y/n] ").lower().startswith("n"):
            raise CourseError("Nothing was downloaded, and your settings are as they were.")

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
            print(f"Using {name} from {settings.lookup(name).source}.")
            return {}
    except CourseError:
        pass
    question = f"Paste your {names[0]}{', or press Enter for none' * optional} (it is not shown): "
    key = ask(question, getpass.getpass if sys.stdin.isatty() else input)
    if not key and optional:
        return {}
    if not key:
        raise CourseError("No key was given. docs/models.md says where to get one.")
    return {names[0]: settings.checked_key(names[0], settings.Entry(key, "what you typed"))}
