"""The labelled meeting corpora that `prosum import` reads, by name."""

from prosum.transforms.research.corpora.corpus import Corpus

CORPORA = {
    # Janin et al. (2003): the NXT release with contributed annotations.
    "icsi": Corpus("dialogue-acts", (".interaction", "")),
    # Carletta et al. (2005): the manual annotations.
    "ami": Corpus("dialog-act", (".Mix-Headset", ".Mix-Lapel", ".Array1-01", "")),
}
