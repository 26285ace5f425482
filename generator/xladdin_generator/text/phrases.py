"""Sentences and phrases that several outputs share. The same templates serve text and live formulas."""

from xladdin.advice.words import DecisionKind

NO_ESTIMATE = "No estimate yet: give the observed deviation, s, to get a verdict."

NEVER, ALWAYS = "never pays", "always pays"

HABIT_COST = "Testing at {alpha} costs you {cost} per decision more than your own α."
# Acting on every estimate beyond a narrow Student window can cost more than the window saves.
HABIT_GAIN = "Testing at {alpha} costs you {cost} per decision less than your own α."
ENDLESS_HABIT_COST = "With these Cauchy tails, testing at {alpha} has no finite expected cost."
IMPLIED_COST = "{alpha} would be the right level if acting cost {cost}."
NO_IMPLIED_COST = "No cost of acting would make {alpha} the right level."
SAMPLE_VALUE = "Another sample, with a standard error of {next_se}, is worth up to {value}."
SLIGHT_SAMPLE_VALUE = "Another sample, with a standard error of {next_se}, is worth next to nothing."
BEST_SIZE = "The best size for a new sample is {size}."
BEST_TEST_SIZE = "The best size for a test is {size} visitors in all, {half} in each arm."
PLANNED = "The rule below is for that size, which gives a standard error of {se}."
NO_SAMPLE = "No sample size is worth what it costs to measure."
THINK_CHANCE = {
    DecisionKind.FAULT: "A process that is exactly on target lands in “think” {chance} of the time.",
    DecisionKind.CHOICE: "A test of something that changes nothing lands in “think” {chance} of the time.",
}
BEST_ACTION = "Of all your actions, the best at the stated inputs is: {action}."
NO_ACTION = "do nothing"


def no_breakeven(outward: float) -> str:
    """What an infinite break-even means. It is counted outward, on its own side."""
    return NEVER if outward > 0 else ALWAYS


def named(column: str, label: str) -> str:
    """The labels 7 and B read best as "line 7" and "line B", and a name or a date as it is."""
    return f"{column} {label}" if label.isdecimal() or len(label) == 1 else label
