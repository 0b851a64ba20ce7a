"""Research protocols that authenticate with a MAC: the hash chain, TESLA and a stand-in for 2FLIP.

Only TESLA shows who sent a packet. The other two show that some holder of the group key did.

No party reads a clock or does I/O. Each is handed bytes and a time, in whole milliseconds since
2004, so a simulation can use its own clock. A packet that fails raises `roadseal.NotAccepted`, and
a party that will not do what its owner asks raises `roadseal.Refused`.
"""

from ._native import (
    DriverId,
    GroupMessage,
    HashChainAuthority,
    HashChainVehicle,
    MemberId,
    Notice,
    RoadsideUnit,
    TeslaIssuer,
    TeslaMessage,
    TeslaReceiver,
    TeslaReception,
    TeslaSender,
    TwoFlipAuthority,
    TwoFlipDevice,
)

__all__ = [
    "DriverId",
    "GroupMessage",
    "HashChainAuthority",
    "HashChainVehicle",
    "MemberId",
    "Notice",
    "RoadsideUnit",
    "TeslaIssuer",
    "TeslaMessage",
    "TeslaReceiver",
    "TeslaReception",
    "TeslaSender",
    "TwoFlipAuthority",
    "TwoFlipDevice",
]
