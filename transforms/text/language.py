"""Which language talk is in, and the stems of its words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from Stemmer import Stemmer

# The commonest words of talk that tell these languages apart, without accents.
_MARKERS = {
    "english": "the and that you it this with have what they but would it's that's don't there "
    "think",
    "danish": "og jeg ikke det af hvad noget meget",
    "dutch": "het een ik niet dat van maar ook",
    "finnish": "etta ei se mutta niin ole tama kun",
    "french": "le les est et je pas nous vous une pour",
    "german": "der das und ist ich nicht wir ein auch",
    "italian": "che di il non per sono della questo anche",
    "norwegian": "og jeg ikke det av hva noe mye",
    "portuguese": "que nao uma com os voce isso para em",
    "spanish": "que el los las y una con pero para es",
    "swedish": "och jag inte det att ar vad mycket",
    "turkish": "bir ve bu icin cok ama evet degil",
}
_WORDS_TO_TELL_BY = 2000


def _markers_among(counts: Counter[str], language: str) -> int:
    return sum(counts[word] for word in _MARKERS[language].split())


def is_english(utterance_tokens: Iterable[Sequence[str]]) -> bool:
    """Whether talk is in English, where about one word in five is among the markers."""
    counts = Counter(chain.from_iterable(utterance_tokens))
    return _markers_among(counts, "english") > 0.05 * counts.total()


def language_of(words: Sequence[str]) -> str:
    """The likeliest of the languages in Latin letters, whose endings `stem` then takes off."""
    counts = Counter(words[:_WORDS_TO_TELL_BY])
    return max(_MARKERS, key=lambda language: _markers_among(counts, language))


@lru_cache(maxsize=2**15)
def stem(word: str, language: str = "english") -> str:
    """What the forms of a word share. A stemmer is cheap to make, and not for two threads."""
    return Stemmer(language, 0).stemWord(word)
