"""What the solutions for estimates and for counts share, as a reader meets them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from xladdin.advice.verdicts import LABELS
from xladdin_generator.documents.content import Document, ListedColumn, Listing, Plot, Section, Trace
from xladdin_generator.scenario.checked_scenario import Scenario
from xladdin_generator.text.number_formats import amount, percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Rows = Sequence[Sequence[str]]


class ShownSolution(ABC):
    """It shows in a notebook. The libraries for that load on first use."""

    @abstractmethod
    def document(self) -> Document: ...

    def plot(self) -> "Figure":
        """The rule's pictures, as a matplotlib figure."""
        from xladdin_generator.documents.plotting import figure

        return figure(self.document().plots)

    def _repr_html_(self) -> str:
        from xladdin_generator.documents.markup import html_fragment

        return html_fragment(self.document())


def listing_of(rows: Rows) -> Listing:
    """The first row has the headings."""
    return Listing([ListedColumn(heading, values) for heading, *values in zip(*rows, strict=True)])


def verdict_section(
    scenario: Scenario, observed: Any, sentences: Sequence[str], plot: Plot, rows: Rows
) -> Section:
    """The first sentence is the headline. `observed` is the estimate or count, if there is one."""
    headline, *reasons = sentences
    verdict = observed.verdict if observed else ""
    return Section(
        headline=headline,
        look="gain" if verdict == "act" and scenario.kind == "choice" else verdict,
        paragraphs=reasons,
        plot=plot,
        listing=listing_of(rows),
        facts=evidence_facts(scenario, observed),
    )


def evidence_facts(scenario: Scenario, observed: Any) -> list[tuple[str, str]]:
    """The figures beside the verdict on an estimate or a count, if there is one."""
    if observed is None:
        return []
    labels, currency = LABELS[scenario.kind], scenario.words.currency
    return [
        (f"p, one-sided ({observed.side})", percent(observed.p)),
        (f"{labels['posterior_null']}, P(H0)", percent(observed.posterior_null)),
        ("Bayes factor, BF10", amount(observed.bayes_factor)),
        (labels["expected_loss"], f"{amount(observed.expected_loss)} {currency}".strip()),
        ("Cost of acting", f"{amount(scenario.model['action_cost'])} {currency}".strip()),
    ]


def loss_plot(
    scenario: Scenario, x_title: str, x: Any, losses: Any, breakevens: Sequence[float], seen: Sequence[Trace]
) -> Plot:
    """`breakevens` are the finite ones."""
    label = "Expected gain" if scenario.kind == "choice" else "Expected loss"
    cost = scenario.model["action_cost"]
    height = min(0, *losses), max(cost, *losses)
    markers = [
        Trace("" if number else "Break-even", (end, end), height, "marker")
        for number, end in enumerate(breakevens)
    ]
    return Plot(
        f"Acting pays where the {label.lower()} exceeds the cost",
        x_title,
        scenario.words.currency or "Money",
        [
            Trace(label, x, losses),
            Trace("Cost of acting", (x[0], x[-1]), (cost, cost), "threshold"),
            *markers,
            *seen,
        ],
    )
