"""The exceptions and warnings.

Each keeps only its message in `args`. Pickle then restores the rest as attributes.
"""

from __future__ import annotations

import sys
import warnings
from types import FrameType

from . import _native


class Error(Exception):
    """The base of roadseal's exceptions. A file that cannot be opened raises OSError instead."""

    __module__ = "roadseal"


class InputError(Error, ValueError):
    """A capture, certificate or key cannot be used. `file` names it, if it is a file."""

    __module__ = "roadseal"

    def __init__(self, message: str, file: str | None = None) -> None:
        super().__init__(message)
        self.file = file


class NotAccepted(Error):
    """A message that was received has failed a check.

    `reason` is a fixed word, such as "revoked" or "unsigned". From a Verifier, `record` has the rest.
    """

    __module__ = "roadseal"

    def __init__(
        self, message: str, reason: str = "", record: _native.Record | None = None
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.record = record


class Refused(Error):
    """A signer will not do what was asked. `reason` is a fixed word, such as "outside-region"."""

    __module__ = "roadseal"

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class RoadsealWarning(UserWarning):
    """The base of roadseal's warnings."""

    __module__ = "roadseal"


class InputWarning(RoadsealWarning):
    """The records are right as far as they go, but some are missing, as when a file is cut short.

    `file` names the file, if just one is concerned.
    """

    __module__ = "roadseal"

    def __init__(self, message: str, file: str | None = None) -> None:
        super().__init__(message)
        self.file = file


class TrustWarning(RoadsealWarning):
    """Some trust material is not used, or is used with misgivings."""

    __module__ = "roadseal"


def warn(warning: RoadsealWarning) -> None:
    """Issues a warning, as from the line that called into this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
