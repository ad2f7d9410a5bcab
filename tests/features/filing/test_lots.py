"""With meaning, the rest of a lot tells a true match from a chance one."""

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.vectors.points import unit
from desktop_miner.features.filing.classifying.blend import Blend, BlendOptions
from desktop_miner.features.filing.classifying.evidence import ClassNames, Documents

CLASSES, AXES = 4, np.eye(8, dtype=np.float32)


def documents(meanings):
    """They have no words, so only meaning speaks."""
    unknown = np.zeros(len(meanings), np.intp)
    return Documents(csr_array((len(meanings), 50), dtype=np.float32), unit(np.array(meanings)), unknown, unknown)


def confidence(others):
    """In the first class, for a document that is partly on its subject and partly on one that has no class."""
    labels = np.repeat(np.arange(CLASSES), 4)
    filed = documents(AXES[labels])._replace(words=csr_array(np.eye(50, dtype=np.float32)[labels * 5]))
    names = ClassNames(csr_array((CLASSES, 50)), np.zeros((CLASSES, len(AXES)), np.float32), np.zeros(CLASSES, np.intp))
    blend = Blend([1] * 5, BlendOptions()).fit(filed, labels, names, 0 * labels, np.ones(len(labels), np.float32))
    choices = next(blend.predict(documents([AXES[0] + 1.5 * AXES[5], *others]), names)).choices
    return sum(one.probability for one in choices if one.label == 0)


def test_similar_files_that_clearly_belong_raise_the_confidence_and_strangers_lower_it():
    assert confidence([AXES[0]] * 3) > confidence([]) > confidence([AXES[5]] * 3)


def test_a_crowd_that_only_half_fits_one_folder_is_doubted():
    assert confidence([AXES[0] + 1.5 * AXES[5]] * 20) < confidence([]) - 0.05


def test_files_without_an_embedding_are_no_crowd():
    assert np.isclose(confidence([0 * AXES[0]] * 20), confidence([]))
