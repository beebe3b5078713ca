"""Rebuild the table and its licence: `python -m mlcore.wordnet.build FOLDER`.

FOLDER holds WordNet 3.0's database, such as /usr/share/wordnet from Debian's wordnet-base.
"""

import argparse
import gzip
import json
import re
from collections import defaultdict
from pathlib import Path

from mlcore.text.words import english
from mlcore.wordnet.lookup import TABLE

_PLAIN = re.compile("[a-z]{2,}")


def build(folder: Path) -> None:
    def rows(name: str) -> list[list[str]]:
        lines = (folder / name).read_text("ascii").splitlines()
        return [line.split() for line in lines if not line.startswith(" ")]

    words: dict[str, set[str]] = defaultdict(set)
    alike: dict[str, set[str]] = defaultdict(set)
    for part in ("noun", "verb", "adj", "adv"):
        for row in rows(f"data.{part}"):
            # Names and phrases are left out, and an adjective loses its note of position.
            members = (word.partition("(")[0] for word in row[4 : 4 + 2 * int(row[3], 16) : 2])
            synset = set(filter(_PLAIN.fullmatch, members))
            words[part] |= synset
            for word in synset:
                alike[word] |= synset - {word}
    irregular = {
        row[0]: row[1]
        for part in ("noun", "verb")
        for row in rows(f"{part}.exc")
        if _PLAIN.fullmatch(row[0]) and _PLAIN.fullmatch(row[1])
    }
    common = english() | words["verb"]
    table = {
        "verbs": " ".join(sorted(words["verb"])),
        "nouns": " ".join(sorted(words["noun"])),
        "irregular": irregular,
        "synonyms": {w: " ".join(sorted(own)) for w, own in alike.items() if own and w in common},
    }
    TABLE.write_bytes(gzip.compress(json.dumps(table, sort_keys=True).encode(), mtime=0))

    notice = re.findall(r"^  \d+ (.*?) *$", (folder / "data.adv").read_text("ascii"), re.MULTILINE)
    TABLE.with_name("LICENSE").write_text("\n".join(notice) + "\n", "ascii")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    build(parser.parse_args().folder)
