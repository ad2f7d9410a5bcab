"""Weights of neural models as small whole numbers, which processors multiply two or three times as fast."""

import numpy as np
from numpy.typing import NDArray

RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own fused operators."""


def quantised(rows: NDArray[np.float32], limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers up to `limit`, and the scale of each row."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / limit
    return np.rint(rows / scales[:, None]).astype(np.int8), scales.astype(np.float32)
