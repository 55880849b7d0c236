"""An average over random trials."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Estimate:
    """A sample mean and its standard error: floats, or arrays of one shape."""

    value: Any
    stderr: Any

    @classmethod
    def of(cls, samples: ArrayLike) -> "Estimate":
        """From two or more samples along the first axis.

        >>> Estimate.of([1.0, 3.0])
        Estimate(value=2.0, stderr=1.0)
        """
        values = np.asarray(samples, dtype=float)
        # The squares of tiny errors would underflow, and a power of two rescales without rounding.
        scale = np.ldexp(0.5, np.frexp(np.abs(values).max(axis=0))[1])
        stderr = (values / scale).std(axis=0, ddof=1) * scale / np.sqrt(len(values))
        mean = values.mean(axis=0)
        return cls(mean, stderr) if mean.ndim else cls(float(mean), float(stderr))
