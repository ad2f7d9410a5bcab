"""The weights that a calibration starts from. `evidence.py` names the sources, and `calibration.py` the signs.

`belongs` and `right` are logistic regressions on some hundred libraries drawn from posts, news, mail and a household's
papers. Most had folders of 1 to 20 files, and up to a quarter of the new files were strangers. By meaning, most lots of
new files were lopsided, tiny or on one subject. Without busy folders, "demand" gets too much weight. The mixes of
`auto` are rounded from such fits. Changing a source or a mix means fitting them again.
"""

from typing import NamedTuple

from desktop_miner.values.filing import Method


class Prior(NamedTuple):
    mix: dict[str, float]
    """The weight of each source in a class's log odds."""
    belongs: dict[str, float]
    """The weight of each sign in the log odds that a document belongs in any class."""
    right: dict[str, float]
    """The same for the first class being the right one, if it does."""
    large_signs: tuple[dict[str, float], dict[str, float]] | None = None
    """The last two in a large library, if they differ. A sign that is missing there has no weight."""


LARGE_MIX = {
    "centred": 8.0, "peers' words": 6.0, "knn": 2.0, "svm": 2.0, "bayes": 0.2, "activity": 0.3, "meaning": 4.0,
    "peers' meaning": 3.0,
}  # fmt: skip
"""Where the mix of `auto` differs in a large library."""
_LARGE_SIGNS_BY_MEANING = (
    {
        "constant": 0.29, "odds": 0.13, "log centred": -0.052, "peers' words": 2.6, "log nearest": -0.046,
        "familiarity": 0.49, "rival's nearest": 1.6, "svm": 2.7, "log cohesion": -0.22, "log classes": 0.45,
        "fewness": 3.2, "issuer": 1.9, "new issuer": -0.64, "name's words": 0.76, "odds by log cohesion": -0.14,
        "odds by log nearest": -0.13, "odds by familiarity": 0.0096, "clear lead": 5.3, "shared match": 8.0,
        "meaning": 4.4, "name's meaning": 4.2,
    },
    {
        "constant": 1.4, "odds": 0.78, "log centred": 0.51, "log nearest": -1.0, "familiarity": 0.45,
        "rival's nearest": -7.3, "svm": 0.97, "log cohesion": -0.042, "fewness": 1.7, "issuer": 1.2,
        "new issuer": -0.26, "odds by log cohesion": -0.042, "odds by log nearest": -0.18,
        "odds by familiarity": 0.19, "clear lead": 4.1, "shared match": 0.51,
    },
)  # fmt: skip
"""Without the signs from the rest of the lot, which made large mailboxes too sure."""

BY_MEANING = Prior(
    {
        "centred": 15.0, "peers' words": 4.0, "knn": 0.5, "svm": 0.0, "bayes": 0.0, "activity": 0.0, "issuer": 2.0,
        "type": 0.25, "name's words": 2.3, "empty": 2.5, "empty, words": 5.0, "meaning": 10.0,
        "peers' meaning": 8.0, "name's meaning": 9.0, "empty, meaning": 5.0,
    },
    {
        "constant": 0.65, "odds": 0.13, "log centred": -0.18, "peers' words": 2.0, "log nearest": 0.12,
        "familiarity": 0.39, "rival's nearest": 3.8, "svm": 3.6, "log cohesion": -0.24, "log classes": 0.95,
        "fewness": 2.5, "issuer": 1.7, "new issuer": -0.91, "name's words": 1.0, "odds by log cohesion": -0.12,
        "odds by log nearest": -0.11, "odds by familiarity": -0.0056, "clear lead": 3.4, "shared match": 7.6,
        "meaning": 3.7, "name's meaning": 4.8, "group's pull": 5.3, "demand": -1.3, "relative size": -0.22,
    },
    {
        "constant": 2.1, "odds": 0.68, "log centred": 0.29, "log nearest": -0.41, "familiarity": 0.15,
        "rival's nearest": -8.0, "svm": 2.1, "log cohesion": -0.0086, "fewness": 0.76, "issuer": 0.98,
        "new issuer": -0.13, "odds by log cohesion": -0.034, "odds by log nearest": -0.23, "odds by familiarity": 0.13,
        "clear lead": 1.5, "shared match": -2.9, "group's pull": 2.0, "demand": -0.0046, "relative size": -0.63,
    },
    _LARGE_SIGNS_BY_MEANING,
)  # fmt: skip
_AUTO = Prior(
    {
        "centred": 32.0, "peers' words": 32.0, "knn": 0.5, "svm": 0.0, "bayes": 0.0, "activity": 0.0, "issuer": 2.0,
        "type": 0.6, "name's words": 4.0, "empty": 2.0, "empty, words": 7.0,
    },
    {
        "constant": 2.2, "odds": 0.18, "log centred": 0.86, "peers' words": 8.9, "log nearest": -0.59,
        "familiarity": 0.51, "rival's nearest": 2.5, "svm": 2.8, "log cohesion": -0.52, "log classes": 0.78,
        "fewness": 2.3, "issuer": 2.0, "new issuer": -0.42, "name's words": 2.9, "odds by log cohesion": -0.14,
        "odds by log nearest": -0.065, "odds by familiarity": 0.082, "clear lead": 6.2, "shared match": 10.0,
    },
    {
        "constant": 2.8, "odds": 0.76, "log centred": 0.86, "log nearest": -1.0, "familiarity": 0.19,
        "rival's nearest": -9.2, "svm": 1.6, "log cohesion": -0.31, "fewness": 0.83, "issuer": 1.1,
        "new issuer": -0.89, "odds by log cohesion": -0.027, "odds by log nearest": -0.31,
        "odds by familiarity": 0.22, "clear lead": 3.6, "shared match": -2.3,
    },
)  # fmt: skip
_KNN = Prior(
    {
        "knn": 7.0,
    },
    {
        "constant": 0.96, "odds": 0.29, "log cohesion": -0.42, "familiarity": 0.23, "log centred": 0.83,
        "fewness": 0.11, "log nearest": -0.35, "rival's nearest": 6.2, "odds by log cohesion": -0.11,
        "odds by log nearest": 0.49, "odds by familiarity": 0.28, "clear lead": -0.67, "shared match": 7.3,
    },
    {
        "constant": 1.8, "odds": 0.85, "log cohesion": -0.6, "familiarity": 0.57, "log centred": 2.0,
        "fewness": 0.24, "log nearest": -1.2, "rival's nearest": -5.5, "odds by log cohesion": 0.002,
        "odds by log nearest": 0.052, "odds by familiarity": -0.013, "clear lead": -0.68, "shared match": -4.2,
    },
)  # fmt: skip
_CENTROID = Prior(
    {
        "centroid": 30.0,
    },
    {
        "constant": 1.6, "odds": 0.065, "log cohesion": -0.66, "familiarity": 0.24, "log centred": 1.1,
        "fewness": -0.0025, "log nearest": 0.2, "rival's nearest": 2.0, "odds by log cohesion": -0.14,
        "odds by log nearest": 0.38, "odds by familiarity": 0.0055, "clear lead": 0.95, "shared match": 7.5,
    },
    {
        "constant": 3.1, "odds": 0.58, "log cohesion": -0.84, "familiarity": 0.16, "log centred": 2.2,
        "fewness": -0.58, "log nearest": -0.4, "rival's nearest": -14.0, "odds by log cohesion": -0.066,
        "odds by log nearest": -0.12, "odds by familiarity": -0.084, "clear lead": 2.2, "shared match": -1.9,
    },
)  # fmt: skip
_BAYES = Prior(
    {
        "bayes": 0.77,
    },
    {
        "constant": 1.2, "odds": 0.11, "log cohesion": -0.61, "familiarity": 0.24, "log centred": 1.0,
        "fewness": 0.53, "log nearest": 0.072, "rival's nearest": 3.3, "odds by log cohesion": -0.15,
        "odds by log nearest": 0.39, "odds by familiarity": -0.044, "clear lead": 0.24, "shared match": 8.3,
    },
    {
        "constant": 2.8, "odds": 0.61, "log cohesion": -0.78, "familiarity": 0.15, "log centred": 2.4,
        "fewness": 0.26, "log nearest": -0.54, "rival's nearest": -13.0, "odds by log cohesion": -9.1e-05,
        "odds by log nearest": -0.18, "odds by familiarity": -0.12, "clear lead": 1.1, "shared match": -1.2,
    },
)  # fmt: skip
_SVM = Prior(
    {
        "svm": 6.1,
    },
    {
        "constant": 0.98, "odds": 0.28, "log cohesion": -0.53, "familiarity": 0.3, "log centred": 0.73,
        "fewness": 1.3, "log nearest": -0.14, "rival's nearest": 5.2, "odds by log cohesion": -0.1,
        "odds by log nearest": 0.43, "odds by familiarity": 0.12, "clear lead": -4.5, "shared match": 5.4,
    },
    {
        "constant": 2.9, "odds": 0.46, "log cohesion": -0.86, "familiarity": -0.12, "log centred": 2.6,
        "fewness": 1.9, "log nearest": -0.15, "rival's nearest": -15.0, "odds by log cohesion": 0.041,
        "odds by log nearest": -0.056, "odds by familiarity": -0.016, "clear lead": -4.2, "shared match": -7.8,
    },
)  # fmt: skip
BY_WORDS: dict[Method, Prior] = {"auto": _AUTO, "knn": _KNN, "centroid": _CENTROID, "bayes": _BAYES, "svm": _SVM}
