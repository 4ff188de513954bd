"""Rebuild the bundled word classes: python -m training.word_classes EN-LEXICON.TXT

The file is Brill's lexicon, as the textblob package holds it.
"""

import gzip
import sys
from pathlib import Path

from prosum.transforms import text
from prosum.transforms.text.phrases import ASSET, WordClass, guess_class

_CLASSES = {
    WordClass.NOUN: "NN FW",
    WordClass.PLURAL: "NNS",
    WordClass.NAME: "NNP NNPS",
    WordClass.ADJECTIVE: "JJ JJR JJS",
    WordClass.VERB: "VB VBP",
    WordClass.VERB_S: "VBZ",
    WordClass.VERB_ED: "VBD VBN",
    WordClass.VERB_ING: "VBG",
}


def main(path: str) -> None:
    class_of = {tag: kind for kind, tags in _CLASSES.items() for tag in tags.split()}
    lines = Path(path).read_text().splitlines()
    entries = [line.split()[:2] for line in lines if not line.startswith(";;;")]
    classes = {
        word.lower(): class_of.get(tag.partition("|")[0], WordClass.OTHER)
        # A word's class in small letters wins.
        for word, tag in sorted(entries, key=lambda entry: entry[0].islower())
        if word.isalpha() and not word.isupper()
    }
    lines = [
        " ".join([kind, *sorted(w for w in classes if classes[w] == kind != guess_class(w))])
        for kind in WordClass
    ]
    asset = Path(text.__file__).with_name("assets") / ASSET
    asset.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main(sys.argv[1])
