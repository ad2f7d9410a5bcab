"""What a paper says about itself: who it is from, what it is, its date and its total."""

from dataclasses import dataclass
from decimal import Decimal

from desktop_miner.model import Money as Money

TYPES = (
    *("", "invoice", "receipt", "credit-note", "quote", "order", "reminder", "statement", "payslip", "tax", "policy"),
    *("contract", "booking", "ticket", "certificate", "warranty", "prescription", "minutes", "manual", "cv", "letter"),
)
"""The first stands for an unknown type. Stored arrays hold indexes into this, so add new types at the end."""

FACT_NAMES = ("date", "from", "type", "total", "due", "reference")
"""As the command line spells them."""


@dataclass(frozen=True)
class Facts:
    """None stands for what the document does not say. Dates are written `2024-03-05`."""

    date: str | None = None
    issuer: str | None = None
    type: str | None = None
    total: Money | None = None
    due: str | None = None
    """The day by which to pay, or on which a policy, contract or offer ends."""
    reference: str | None = None

    @property
    def signed_total(self) -> Decimal:
        """What the paper adds to a sum. A credit note takes away."""
        amount = Decimal(self.total.amount if self.total else 0)
        return -abs(amount) if self.type == "credit-note" else amount


@dataclass(frozen=True)
class DocumentFacts(Facts):
    path: str = ""
    member: str | None = None
    corrected: tuple[str, ...] = ()
    """Which of `FACT_NAMES` the user has set on this document."""
