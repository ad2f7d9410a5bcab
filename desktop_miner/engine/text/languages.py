"""The Snowball languages: their stop words, their stems, and which of them a document is in."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from itertools import repeat
from typing import Any

from whoosh.lang.stopwords import stoplists

from desktop_miner.engine.text.characters import unaccent_each
from desktop_miner.engine.text.tokens import words

ENGLISH = "en"

# The index stores a language as its place in this tuple: only ever append.
LANGUAGES = (
    *("en", "de", "fr", "es", "it", "pt", "nl", "da", "no", "sv", "fi", "hu", "ru", "tr", "ar", "ca", "cs", "el"),
    *("eo", "et", "eu", "fa", "ga", "hi", "hy", "id", "lt", "ne", "pl", "ro", "sr", "st", "ta", "yi"),
)
# In the order of LANGUAGES.
_SNOWBALL_NAMES = """english german french spanish italian portuguese dutch danish norwegian swedish finnish hungarian
    russian turkish arabic catalan czech greek esperanto estonian basque persian irish hindi armenian indonesian
    lithuanian nepali polish romanian serbian sesotho tamil yiddish"""
COMPOUNDING = frozenset({"de", "nl", "da", "no", "sv", "fi", "hu", "et"})
# No other language has these stop words, so they identify most English texts quickly.
_ONLY_ENGLISH = (b"the", b"and", b"that", b"you", b"with", b"this")
OTHER_SCRIPTS = b"\xcd"
"""In UTF-8, the words of Greek and all later scripts sort from here on."""
_SCRIPTS = (
    *(("\u0370", "\u03ff", "el"), ("\u0400", "\u04ff", "ru"), ("\u0530", "\u058f", "hy")),
    *(("\u0600", "\u06ff", "ar"), ("\u0900", "\u097f", "hi"), ("\u0b80", "\u0bff", "ta")),
)

# Whoosh has no list for these. A few function words are enough to tell the language.
_MORE_STOP_WORDS = {
    "ar": "في من على إلى عن أن هذا هذه التي الذي مع كان ما لا هو هي قد كل بين أو ذلك",
    "ca": "el la els les de del dels amb per que és un una en al als aquest aquesta però més també són hi ho",
    "cs": "se na je že do to ve pro jako ale jsou byl byla by jsem který která které nebo při také od za po",
    "el": "και το τα του της των τον την να με για από στο στη στην είναι που δεν θα οι σε ότι",
    "eo": "la kaj de en estas al ne mi ke por kun sed li ŝi ili tiu kiu el pri estis ankaŭ",
    "et": "ja on ei et see oli ka kui mis aga või oma ta nad siis ning kes seda selle veel",
    "eu": "eta da ez du bat dira ere zen baina hau dute izan edo bere zuen dago hori beste",
    "fa": "و در به از که این را با است برای آن یک خود تا بر هم نیز شده می",
    "ga": "agus an na ar is le go tá bhí sé sí ag sa ní atá mar seo sin leis chun nó",
    "hi": "का के की है में और से को पर यह कि हैं था थी एक भी ने लिए नहीं तो वह",
    "hy": "և է են էր որ այս այդ իր համար հետ մեջ ու նա մի չի կամ բայց",
    "id": "yang dan di ke dari ini itu dengan untuk tidak pada adalah dalam akan juga atau oleh kami sudah",
    "lt": "ir kad yra su iš į bet tai buvo kaip ar nuo apie jo jis ji per prie kuris taip",
    "ne": "छ र मा को पनि हो छन् यो गर्न भएको लागि थियो तथा गरेको भने त्यो",
    "pl": "się nie na że do jest to od po za jak ale dla przez czy są oraz tym który która być był lub",
    "ro": "și şi în de la cu nu că pe un este din care pentru să mai sunt fost sau dar acest această",
    "sr": "je da se na su za od sa koji što ili ali kao biti nije је да се на су за од са који што или али као није",
    "st": "ho ka ba ya sa tsa hore ke wa ha ena bona empa kapa mme hae tse",
    "ta": "ஒரு மற்றும் இந்த என்று இது அந்த என்ற உள்ள அது மேலும் என அல்லது அவர் போது",
    "yi": "און די דער איז פון אין צו ניט מיט אויף דאס ער זי האט אז",
}


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(words(_MORE_STOP_WORDS.get(language) or " ".join(stoplists[language])))


@cache
def _stop_word_sets() -> tuple[dict[str, frozenset[bytes]], frozenset[bytes]]:
    """Stop words by language, and all those that are not English."""
    # Lone letters are as likely to be initials, variables or list marks.
    lists = {code: frozenset(w.encode() for w in stop_words(code) if not w.isascii() or w[1:]) for code in LANGUAGES}
    others = frozenset().union(*(listed for code, listed in lists.items() if code != ENGLISH))
    return lists, others - lists[ENGLISH]


def telling_words() -> tuple[Collection[bytes], Collection[bytes]]:
    """The stop words that English lacks, and some that only English has."""
    return _stop_word_sets()[1], _ONLY_ENGLISH


def may_be_foreign(foreign_words: Any, foreign_count: Any, english_count: Any) -> Any:
    """From a text's `telling_words`: how many foreign ones, and how often each kind. For numbers or arrays."""
    return (foreign_words >= 3) & (foreign_count >= 2 * english_count)


def detect(counts: Mapping[bytes, int]) -> str:
    """English, unless three distinct stop words of another language appear, and twice as often as English ones."""
    lists, foreign_words = _stop_word_sets()
    foreign = foreign_words.intersection(counts)
    if len(foreign) < 3:
        return _by_script(counts)
    count = counts.__getitem__
    if not may_be_foreign(len(foreign), sum(map(count, foreign)), sum(map(counts.get, _ONLY_ENGLISH, repeat(0)))):
        return ENGLISH
    english = lists[ENGLISH].intersection(counts)
    best, most = ENGLISH, 0
    for code, listed in lists.items():
        # A stop word that the language shares with English counts for neither.
        own = foreign & listed
        occurrences = sum(map(count, own))
        if len(own) >= 3 and occurrences >= 2 * sum(map(count, english - listed)) and occurrences > most:
            best, most = code, occurrences
    return best


def _by_script(counts: Mapping[bytes, int]) -> str:
    """The language of the commonest script, for a text with too few stop words. English stems are no use for Greek."""
    # UTF-8 sorts as its characters do, so the middle word is in the script of most words.
    if max(counts, default=b"") < OTHER_SCRIPTS:
        return ENGLISH
    middle = sorted(counts)[len(counts) // 2].decode()
    return next((code for first, last, code in _SCRIPTS if first <= middle[0] <= last), ENGLISH)


@cache
def _stemmer(language: str) -> Callable[[list[str]], list[str]]:
    try:
        from Stemmer import Stemmer
    except ImportError:
        # Slower, for a Python that PyStemmer has no wheel for. Threads cannot share one of these stemmers.
        import snowballstemmer

        name = _SNOWBALL_NAMES.split()[LANGUAGES.index(language)]
        return lambda lowered: list(snowballstemmer.stemmer(name).stemWords(lowered))
    # A compiled stemmer holds the GIL while it works, so threads can share one.
    stem_words: Callable[[list[str]], list[str]] = Stemmer(language, 0).stemWords
    return stem_words


def stem(lowered: str, language: str) -> str:
    return stems([lowered], language)[0]


def stems(lowered: list[str], language: str) -> list[str]:
    """Snowball stems, with accents folded afterwards since the stemmers need them."""
    stemmed = _stemmer(language)(lowered)
    return unaccent_each(
        stemmed if all(stemmed) else [stem or word for stem, word in zip(stemmed, lowered, strict=True)]
    )
