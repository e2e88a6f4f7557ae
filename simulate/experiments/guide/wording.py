"""A guide's rules as sentences."""

import re
from collections.abc import Iterable, Sequence

from simulate.experiments.guide.rules import Condition, Rule, RuleSet
from simulate.kit.terms import Quantity, Vocabulary

COUNT = "the number of "
_PARTS = {1: "an eighth of ", 2: "a quarter of ", 4: "half of ", 8: "", 16: "twice "}
HOW_TO_USE = {
    "list": "Go down the list, and follow the first rule that fits a move open to you. If it fits "
    "several, or if no rule fits, choose among them at random.",
    "table": "Each move open to you starts at 0 points. Add those of every rule that fits it, and "
    "make the move with most. Among equals, choose at random. A rule fits a move of its kind that "
    "meets all of its conditions, which follow 'if' or 'with'.",
}
_AVOIDING = " Pass over a move that an earlier rule tells you to avoid, unless you have no other."


def how_to_use(guide: RuleSet, vocabulary: Vocabulary) -> str:
    if guide.form == "list":
        return HOW_TO_USE["list"] + _AVOIDING * any(rule.points < 0 for rule in guide.rules)
    ruled = {rule.kind for rule in guide.rules}
    others = ", ".join(f"'{k.words}'" for k in vocabulary.kinds.values() if k.name not in ruled)
    return HOW_TO_USE["table"] + f" These moves always have 0: {others}." * bool(others)


def _moving_bound(condition: Condition, vocabulary: Vocabulary) -> str:
    part = _PARTS[abs(condition.eighths)] + vocabulary.quantities[condition.other].words
    number = condition.number
    if condition.eighths < 0:
        return f"{number} minus {part}"
    return f"{number} plus {part}" if number > 0 else f"{part} minus {-number}" if number else part


def _is_below_round(number: int) -> bool:
    """Whether "at most 49" is better told as "below 50"."""
    return number > 10 and (number + 1) % 5 == 0


def clause(condition: Condition, vocabulary: Vocabulary) -> str:
    quantity, number = vocabulary.quantities[condition.quantity], condition.number
    words, relation = quantity.words, condition.relation
    if quantity.sort == "flag":
        return words if number else quantity.negated
    if relation in ("==", "!="):
        value = number if quantity.sort == "amount" else quantity.values[number].words
        return f"{words} is {'not ' * (relation == '!=')}{value}"
    bound = _moving_bound(condition, vocabulary) if condition.other else str(number)
    if relation == ">=":
        return f"{words} is at least {bound}"
    is_rounder = not condition.other and _is_below_round(number)
    return f"{words} is below {number + 1}" if is_rounder else f"{words} is at most {bound}"


def things_counted(words: str) -> str:
    """Of "the number of steps out", that is "steps out". It is empty if the words are no count."""
    found = re.fullmatch(f"(?i:{COUNT})(?!the )(.+)", words)
    return found[1] if found else ""


def _of(things: str) -> str:
    return f"of {things}" if things.startswith("your ") else things


def _so_many(condition: Condition, vocabulary: Vocabulary) -> str:
    """As in "2 or more steps out". It is empty if the condition is no plain bound on a count."""
    things, number = (
        things_counted(vocabulary.quantities[condition.quantity].words),
        condition.number,
    )
    if not things or condition.other or condition.relation not in (">=", "<="):
        return ""
    if condition.relation == ">=":
        return f"{number} or more {_of(things)}"
    if not number:
        return f"none {_of(things)}" if _of(things) != things else f"no {things}"
    amount = f"fewer than {number + 1}" if _is_below_round(number) else f"{number} or fewer"
    return f"{amount} {_of(things)}"


def _range(tests: Sequence[Condition], vocabulary: Vocabulary) -> str:
    """One clause for a lower and an upper bound on one quantity. It is empty for any others."""
    bounds = {test.relation: test.number for test in tests if not test.other}
    if bounds.keys() != {">=", "<="} or tests[0].quantity != tests[1].quantity:
        return ""
    low, high = bounds[">="], bounds["<="]
    words = vocabulary.quantities[tests[0].quantity].words
    return f"{words} is {low}" if low == high else f"{words} is from {low} to {high}"


def _move_and_conditions(rule: Rule, vocabulary: Vocabulary) -> tuple[str, str]:
    """As in "buy Manor" and " if the number of the turn is at least 5"."""
    kind, names, clauses, counts = vocabulary.kinds[rule.kind], [], [], []
    tests = sorted(rule.conditions, key=lambda test: test.quantity not in kind.quantities)
    if between := _range(tests[-2:], vocabulary):
        tests, clauses = tests[:-2], [between]
    for test in tests:
        quantity = vocabulary.quantities[test.quantity]
        if quantity.argument and test.relation == "==":
            names.append(quantity.argument.format(quantity.values[test.number].words))
        elif count := _so_many(test, vocabulary):
            counts.append(count)
        else:
            clauses.append(clause(test, vocabulary))
    move = f"{kind.name} {', '.join(names)}" if names else kind.words
    parts = (" if ", clauses), (", with ", counts)
    return move, "".join(start + " and ".join(items) for start, items in parts if items)


def _so_many_times(times: int, quantity: Quantity) -> str:
    if quantity.each:
        return f"{times} per {quantity.each}"
    if things := things_counted(quantity.words):
        return f"{times} for each of {'the ' * (_of(things) == things)}{things}"
    return quantity.words if times == 1 else f"{times} × {quantity.words}"


def _points(rule: Rule, vocabulary: Vocabulary) -> str:
    if not rule.per:
        return f"{rule.points:+}"
    if rule.map:
        return "also add the square's points on the map"
    part = _so_many_times(abs(rule.times), vocabulary.quantities[rule.per])
    sign = "plus" if rule.times > 0 else "minus"
    return f"{rule.points:+}, {sign} {part}" if rule.points else f"{sign} {part}"


def sentence(guide: RuleSet, rule: Rule, vocabulary: Vocabulary) -> str:
    move, conditions = _move_and_conditions(rule, vocabulary)
    if guide.form == "table":
        text = f"{move}{conditions}: {_points(rule, vocabulary)}."
    elif rule.points < 0:
        text = f"avoid the move '{move}'{conditions}."
    elif rule.per:
        words, end = (
            vocabulary.quantities[rule.per].words,
            "highest" if rule.times > 0 else "lowest",
        )
        text = f"{move}{conditions}: choose the one where {words} is {end}."
    else:
        text = f"{move}{conditions}."
    return text[0].upper() + text[1:]


def named_points(rule: Rule, vocabulary: Vocabulary) -> dict[str, int]:
    """A map's squares that have any."""
    squares = vocabulary.quantities[rule.per].values
    return {squares[n].words: points for n, points in enumerate(rule.map) if points}


def fact(code: str, value: int, vocabulary: Vocabulary) -> str:
    """What a quantity is in some position."""
    quantity = vocabulary.quantities[code]
    if quantity.sort == "choice" and value not in quantity.values:
        return f"{quantity.words} is missing"
    return clause(Condition(code, "==", value), vocabulary)


def explanations(guide: RuleSet, vocabulary: Vocabulary, others: Iterable[str] = ()) -> list[str]:
    """The glossary's sentences on the words of the rules and `others`, and on its own words."""
    texts = {*others, *(sentence(guide, rule, vocabulary) for rule in guide.rules)}
    while True:
        found = [
            meaning
            for words, meaning in vocabulary.glossary.items()
            if any(re.search(rf"(?<!\w){words}", text, re.IGNORECASE) for text in texts)
        ]
        if texts.issuperset(found):
            return found
        texts.update(found)
