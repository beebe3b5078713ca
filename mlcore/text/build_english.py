"""Rebuild the list of common English words: `python -m mlcore.text.build_english FOLDER`.

FOLDER holds the open data sets that also train the starter. Only their training rows count.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from mlcore.rows import read_rows
from mlcore.text.characters import plain_characters
from mlcore.text.language import ENGLISH_CODES, language_of
from mlcore.text.words import ENGLISH_FILE, ascii_words

SETS = ("reddit_2013", "goemotions", "counsel_chat", "sms_spam")
MIN_TEXTS = 8
"""A word in fewer texts may be a typing error, a foreign word or somebody's name."""


def common_words(folder: Path) -> list[str]:
    texts: Counter[str] = Counter()
    for name in SETS:
        rows = read_rows(folder / f"{name}.jsonl.gz", required=["text", "split"])
        # A repeated text would count its rare words as common.
        distinct = {row.values.get("text", "") for row in rows if row.values["split"] == "train"}
        for text in distinct:
            words = ascii_words(plain_characters(text).text)
            if not any(map(_is_foreign, re.split(r"[.!?\n]", text))):
                texts.update(set(words))
    return sorted(word for word, count in texts.items() if count >= MIN_TEXTS)


def _is_foreign(sentence: str) -> bool:
    return len(sentence) > 40 and language_of(sentence, best_effort=False) not in ENGLISH_CODES


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    ENGLISH_FILE.write_text("\n".join(common_words(parser.parse_args().folder)) + "\n", "ascii")
