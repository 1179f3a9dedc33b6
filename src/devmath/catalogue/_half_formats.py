"""The two 16-bit float formats, and the rows that their groups share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ._schema import Function


@dataclass(frozen=True)
class HalfFormat:
    name: str
    """As CUDA's function names spell it. It is also the family."""
    kind: str
    constant: str
    """The kernels' Format."""

    @property
    def pair(self) -> str:
        return f"{self.kind}x2"

    def widen(self, bits: str) -> str:
        return f"widen({bits}, {self.constant})"

    def narrow(self, value: str) -> str:
        return f"narrow({value}, {self.constant})"

    def row(self, name: str, signature: str, kernel: str, doc: str, **more: Any) -> Function:
        return Function(name=name, family=self.name, signature=signature, kernel=kernel, doc=doc, **more)

    def single_and_paired(
        self, single: str, paired: str, arity: int, kernel: str, doc: str, **more: Any
    ) -> Iterator[Function]:
        """A function of this format, and the one that applies it to each lane of pairs. They share a loop."""
        for name, kind, text in (single, self.kind, doc), (paired, self.pair, f"In each lane: {doc}"):
            yield self.row(
                name, f"{' '.join([kind] * arity)}->{kind}", kernel, text, lanewise=kind == self.pair, **more
            )


HALF = HalfFormat("half", "f16", "HALF")
BFLOAT16 = HalfFormat("bfloat16", "bf16", "BFLOAT16")
FORMATS = (HALF, BFLOAT16)
