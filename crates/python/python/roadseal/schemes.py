"""The signature schemes that research has proposed for V2X, and plain ECDSA to compare them with.

They have had no outside review, and some are weak: see `Scheme.warning`.
"""

from ._native import Scheme, SchemeSigner, SchemeVerifier

__all__ = ["Scheme", "SchemeSigner", "SchemeVerifier"]
