"""How the outputs of several handlers become one.

A rule is for one place in an output, and by default the first value wins. Its keys:

- `strongest`: values, or the values of a union's `tag`, from strongest to weakest.
- `join`: the separator between texts.
- `nested`: the type by whose rules objects are combined property by property.
- `follows`: only the outputs that gave the winning value of this sibling count.
"""

import json
from typing import Any

from ._rules import RULES
from ._values import JsonObject

_TABLE = json.loads(RULES)


def combine(hook_type: str, outputs: list[Any]) -> object:
    """Make one output of the encoded `outputs` of a hook's handlers."""
    return _merge(_TABLE["hooks"].get(hook_type, {}), outputs)


def _merge(rule: JsonObject, values: list[Any]) -> object:
    if "strongest" in rule:
        return _strongest(rule, values)
    texts = [value for value in values if isinstance(value, str)]
    if "join" in rule and texts:
        return rule["join"].join(texts)
    objects = [value for value in values if isinstance(value, dict)]
    if "nested" not in rule or not objects:
        return values[0]

    rules = _TABLE["objects"].get(rule["nested"], {})
    merged = {}
    for key in dict.fromkeys(key for each in objects for key in each):
        given = [each[key] for each in _sources(rules, key, objects) if key in each]
        if given:
            merged[key] = _merge(rules.get(key, {}), given)
    return merged


def _sources(rules: JsonObject, key: str, objects: list[Any]) -> list[JsonObject]:
    """Find the objects that the property `key` may come from."""
    leader = rules.get(key, {}).get("follows")
    if leader is None:
        return objects
    rule, pool = rules[leader], _sources(rules, leader, objects)
    winner = _label(rule, _strongest(rule, [each.get(leader) for each in pool]))
    return [each for each in pool if _label(rule, each.get(leader)) == winner]


def _strongest(rule: JsonObject, values: list[Any]) -> object:
    """Find the first of the strongest values. Unlisted ones are weak, `None` weakest."""
    order: list[str] = rule["strongest"]

    def rank(value: object) -> int:
        label = _label(rule, value)
        return order.index(label) if label in order else len(order) + (label is None)

    return min(values, key=rank)


def _label(rule: JsonObject, value: object) -> str | None:
    if "tag" in rule:
        value = value.get(rule["tag"]) if isinstance(value, dict) else None
    if isinstance(value, int):
        return json.dumps(value)
    return value if isinstance(value, str) else None
