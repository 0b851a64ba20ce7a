"""Fast, exact verification of IEEE 1609.2 and ETSI TS 103 097 V2X messages.

`Verifier.receiver` opens live messages for a program that acts on them, and `LiveReceiver` does so
within a deadline, however busy the channel. `verify` gives every frame of a capture its verdict, as
an Arrow table. `Signer` and `Pki` make messages and certificates. `roadseal.archive` verifies a
folder on a cluster. `roadseal.schemes` and `roadseal.mac` hold the research schemes, and
`roadseal.lab` compares them with yours.
"""

from ._errors import (
    Error,
    InputError,
    InputWarning,
    NotAccepted,
    Refused,
    RoadsealWarning,
    TrustWarning,
)
from ._files import inspect, schema, verify, verify_batches
from ._native import VERSION as _VERSION
from ._native import (
    Contents,
    Decrypted,
    Delivery,
    Encrypted,
    Evidence,
    Issued,
    LiveReceiver,
    Pki,
    Record,
    Signer,
    Verified,
    Verifier,
    decrypt,
    encrypt,
)

__version__ = _VERSION

__all__ = [
    "Contents",
    "Decrypted",
    "Delivery",
    "Encrypted",
    "Error",
    "Evidence",
    "InputError",
    "InputWarning",
    "Issued",
    "LiveReceiver",
    "NotAccepted",
    "Pki",
    "Record",
    "Refused",
    "RoadsealWarning",
    "Signer",
    "TrustWarning",
    "Verified",
    "Verifier",
    "decrypt",
    "encrypt",
    "inspect",
    "schema",
    "verify",
    "verify_batches",
]
