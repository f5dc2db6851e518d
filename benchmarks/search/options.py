import argparse
from pathlib import Path


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("file", type=Path, help="conversations in LoCoMo's format")
    options.add_argument("--home", type=Path, help="keep the data here, and reuse it next time")
    return options
