"""Measures a scheme that is written in Python, and draws it beside the standard.

    python examples/own_scheme.py REPORT_FOLDER

Its times include the interpreter's, so they bound what a compiled version would take.
"""

import hashlib
import hmac
import secrets
import sys

from roadseal import lab

TAG_BYTES = 16


class GroupTag(lab.Proposal):
    """Keyed BLAKE2s under a key that all vehicles share: fast, and forgeable by any of them."""

    name = "group-blake2s"
    secures = "group-key"
    security_bits = 8 * TAG_BYTES

    def generate(self) -> tuple[bytes, bytes]:
        key = secrets.token_bytes(32)
        return key, key

    def sign(self, key: bytes, message: bytes) -> bytes:
        return hashlib.blake2s(message, key=key, digest_size=TAG_BYTES).digest()

    def verify(self, key: bytes, message: bytes, signature: bytes) -> bool:
        return hmac.compare_digest(self.sign(key, message), signature)


if __name__ == "__main__":
    measured = lab.measure([GroupTag(), "1609.2"])
    answers = lab.report(sys.argv[1] if sys.argv[1:] else "report", measured)
    for answer in answers.select(["scheme", "secures", "verdict"]).to_pylist():
        print(*answer.values())
