"""Measures authentication schemes, yours among them, and shows what their times mean on a road.

The models take the options of `roadseal lab braking`, `lab channel` and `lab report` as keywords,
with `_` for `-`. They give Arrow tables, whose columns are the commands' JSON fields.
"""

from __future__ import annotations

import abc
import json
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa

from ._errors import RoadsealWarning, warn
from ._native import Measured

if TYPE_CHECKING:
    from ._types import StrPath

__all__ = [
    "LabWarning",
    "Measurements",
    "Proposal",
    "braking",
    "channel",
    "measure",
    "names",
    "report",
]

_WORDS = ("scheme", "label", "origin", "secures", "security", "cpu", "backend")
_COUNTS = ("security_bits", "signature_bytes", "certified_bytes", "public_key_bytes")
_TIMES = (
    *("keygen_us", "sign_us", "verify_us", "first_verify_us", "batch_verify_us"),
    *("road_verify_us", "road_single_us", "road_first_us", "road_warm_up_us"),
    *("table_ms", "total_sign_us", "base_sign_us", "base_verify_us"),
)
# The types of the models' columns that can be null in every row. The others of those are floats.
_NULLABLE = {
    "fragments": pa.int64(),
    "demanded": pa.int64(),
    "held_per_sender": pa.int64(),
    "receiver": pa.list_(pa.float64()),
}


class LabWarning(RoadsealWarning):
    """The figures deserve less trust: the machine was busy, say, or a capture was cut short."""


class Proposal(abc.ABC):
    """A scheme of your own, for `measure`. Keys and signatures are the bytes that would be sent.

    name: up to 24 lower-case letters, digits, "-", "." and ":".
    secures: what an accepted message is known to be. Under "group-key", some member's.
    security_bits, constant_time: your claims, which nothing checks.
    """

    name: str
    secures: Literal["signature", "post-quantum", "group-key"] = "signature"
    security_bits: int | None = None
    constant_time: bool = False

    @abc.abstractmethod
    def generate(self) -> tuple[bytes, bytes]:
        """Draws a key, and gives its secret and public halves. A group key is both."""

    @abc.abstractmethod
    def sign(self, key: Any, message: bytes) -> bytes:
        """Gives all that the scheme adds to the message. `key` is from `signing_key`."""

    @abc.abstractmethod
    def verify(self, key: Any, message: bytes, signature: bytes) -> bool:
        """Whether the signature, which can be any bytes, is valid. `key` is from `verifying_key`."""

    def signing_key(self, secret: bytes) -> Any:
        """Decodes a secret half, once for each signer. None refuses it."""
        return secret

    def verifying_key(self, public: bytes) -> Any:
        """Decodes and checks a public half, once for each sender. None refuses it."""
        return public

    def verify_batch(self, batch: Sequence[tuple[Any, bytes, bytes]]) -> Sequence[bool] | None:
        """A verdict for each key, message and signature, or None if there is no batch method."""
        return None


class Measurements:
    """What one machine measured. `measure` and `load` make these, and `+` joins two of one machine."""

    def __init__(self, measured: Measured) -> None:
        self._measured = measured

    @classmethod
    def load(cls, path: StrPath) -> Measurements:
        """Reads what `save`, `roadseal lab measure --save` or a report wrote, on any machine."""
        return cls(Measured.open(path))

    def save(self, path: StrPath) -> None:
        """Writes a file for `load` and `--load`. It replaces no file of another kind."""
        self._measured.save(path)

    def scaled(self, factor: float) -> Measurements:
        """The same on a processor that takes `factor` times as long."""
        return Measurements(self._measured.scaled(factor))

    def with_costs(self, *paths: StrPath) -> Measurements:
        """The same with the schemes of these cost files, at this machine's prices."""
        return Measurements(self._measured.with_costs(paths))

    @property
    def machine(self) -> dict[str, Any]:
        """The processor, the date and the noise, as in the saved file."""
        return dict(json.loads(self._measured.saved())["machine"])

    def table(self) -> pa.Table:
        """A row for each scheme. Each time NAME has its interval in NAME_low and NAME_high."""
        rows = json.loads(self._measured.saved())["schemes"]
        for row, kind in zip(rows, json.loads(self._measured.kinds()), strict=True):
            row["label"], row["secures"], row["security"] = kind
            for name, ends in row["intervals"].items():
                row[f"{name}_low"], row[f"{name}_high"] = ends
        columns = [
            *((name, pa.string()) for name in _WORDS),
            ("constant_time", pa.bool_()),
            *((name, pa.int64()) for name in _COUNTS),
            *((name + end, pa.float64()) for name in _TIMES for end in ("", "_low", "_high")),
        ]
        return pa.Table.from_pylist(rows, pa.schema(columns))

    def __add__(self, other: Measurements) -> Measurements:
        if not isinstance(other, Measurements):
            return NotImplemented
        return Measurements(self._measured.joined(other._measured))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._measured.saved(),)

    def __repr__(self) -> str:
        return f"<Measurements of {self.table().num_rows} schemes on {self.machine['cpu']}>"


def names() -> list[str]:
    """The built-in schemes that can be measured."""
    return Measured.names()


def measure(
    schemes: str | Proposal | Iterable[str | Proposal] | None = None,
    *,
    costs: StrPath | Iterable[StrPath] = (),
    sweeps: bool = False,
) -> Measurements:
    """Checks and times schemes on this machine. All the built-in ones take some minutes.

    schemes: names and instances of Proposal. The default is every built-in scheme.
    costs: cost files, whose schemes are priced and not run.
    sweeps: also measure the batches, table shapes and files that a report draws.

    A scheme that accepts a forgery or refuses a good signature raises roadseal.Error. An exception
    in a Proposal's method is raised as it is.
    """
    chosen = [schemes] if isinstance(schemes, str | Proposal) else schemes
    chosen = list(names() if chosen is None else chosen)
    for scheme in chosen:
        if not isinstance(scheme, str | Proposal):
            raise TypeError(f"a scheme is a name or an instance of Proposal, and not {scheme!r}")
    paths = [costs] if isinstance(costs, str | os.PathLike) else list(costs)
    measured = Measured.measure(chosen, paths, sweeps)
    _warn(measured.warnings())
    return Measurements(measured)


def braking(measurements: Measurements, **options: object) -> pa.Table:
    """Whether a warning is verified in time to stop the car behind, with a row for each scheme."""
    return _table(*measurements._measured.braking(_words(options)))


def channel(measurements: Measurements, **options: object) -> pa.Table:
    """Simulates one receiver, with a row for each scheme and each number of vehicles.

    The options must have one of `vehicles` (a number or a list), `trace` and `capture`.
    """
    return _table(*measurements._measured.channel(_words(options)))


def report(out: StrPath, *machines: Measurements, **options: object) -> pa.Table:
    """Writes `out/index.html` with its plots and tables, and gives each scheme's answer.

    Measurements of one machine that share no scheme are joined. Others stand beside the first.
    """
    measured = [machine._measured for machine in machines]
    return _table(*Measured.report(out, measured, _words(options)))


def _restore(saved: str) -> Measurements:
    return Measurements(Measured(saved))


def _words(options: dict[str, object]) -> list[str]:
    """The options as the command would have them. None and False stand for an option left out."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        elif isinstance(value, Iterable) and not isinstance(value, str):
            value = ",".join(map(str, value))
        if value is not None and value is not False:
            words.append(flag if value is True else f"{flag}={value}")
    return words


def _table(rows: str, warnings: list[str]) -> pa.Table:
    """An object within a row gives columns such as `cost.verify_ms`."""
    _warn(warnings)
    table = pa.Table.from_pylist(json.loads(rows))
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table.cast(pa.schema(map(_typed, table.schema)))


def _typed(field: pa.Field) -> pa.Field:
    kind = _NULLABLE.get(field.name.rpartition(".")[2], pa.float64())
    return field.with_type(kind) if pa.types.is_null(field.type) else field


def _warn(warnings: list[str]) -> None:
    for words in warnings:
        warn(LabWarning(words))
