#!/usr/bin/env python3
"""Check Parlour's reading of Prom Week against sums worked out straight from the XML.

For the starting state, this works out the desire and the response of every exchange, initiator and responder whose
preconditions hold, and compares them with `parlour volitions`. It shares no code with the importer. It departs from
the original game only where docs/prom-week.md says that Parlour does. Exits 1 on any difference.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from xml.etree import ElementTree

Element = ElementTree.Element
Roles = dict[str, str]
Intent = tuple[str, bool, str, str]  # the network or relationship, whether it rises or starts, and the two roles
Triple = tuple[str, str, str]  # exchange, initiator, responder

CATEGORIES = {
    "sexy": "smooth talker, sex magnet, ripped, swinger",
    "jerk": "mean, cold, domineering, arrogant, hothead, jealous, vengeful, competitive, dishonest",
    "nice": "kind, loyal, sympathetic, humble, forgiving, honest",
    "sharp": "confident, brainy, deep, witty",
    "slow": "dumb, clumsy, oblivious",
    "introverted": "shy, mopey, inarticulate, afraid of commitment, takes things slowly, humble, weakling, forgiving",
    "extroverted": "witty, impulsive, irritable, loving, confident, smooth talker, sex magnet, domineering, arrogant, "
    "hothead, competitive",
    "character flaw": "shy, attention hog, irritable, clumsy, insecure, dumb, shallow, inarticulate, "
    "afraid of commitment, arrogant, defensive, emotional, jealous, self destructive, oblivious, vengeful, stubborn, "
    "dishonest",
    "character virtue": "kind, loyal, loving, sympathetic, witty, confident, humble, honest",
    "feeling bad": "embarrassed, shaken, desperate, grossed out, sad, anxious, guilty, feels out of place, "
    "heartbroken, confused, lonely",
    "feeling good": "love struck, excited, cheerful",
    "reputation bad": "cheater, bully, homewrecker",
    "reputation good": "class clown, popular, honor roll",
    "feeling bad about someone": "angry at, envies, wants to pick on, annoyed with, scared of, feels superior to, "
    "cheated on by",
    "feeling good about someone": "has a crush on, pities, grateful toward, trusts",
    "positive": "cool, romantic, funny, bad ass, nice",
    "negative": "mean, taboo, rude",
    "lame": "embarrassing, lame",
    "flirt": "romantic, failed romance",
}
MEMBERS = {f"cat: {name}": set(members.split(", ")) for name, members in CATEGORIES.items()}
DIRECTED = MEMBERS["cat: feeling bad about someone"] | MEMBERS["cat: feeling good about someone"]
DIRECTED |= {"cheating on", "homewrecked"}
USUAL = {"buddy": 40, "romance": 20, "cool": 40}
GROUPS = {
    "friendsopinion": "friends",
    "datingopinion": "dating",
    "enemiesopinion": "enemies",
    "enemyopinion": "enemies",
}
ROLE_NAMES = {"x": "initiator", "y": "responder", "z": "other"}


def word(element: Element, attribute: str) -> str:
    """An attribute in small letters, or "" if it is missing."""
    value = element.get(attribute, "").strip().lower()
    return "" if value == "null" else value


def flag(element: Element, attribute: str) -> bool:
    return word(element, attribute) == "true"


def number(element: Element, attribute: str) -> int:
    return int(word(element, attribute) or 0)


def role(predicate: Element, slot: str) -> str:
    name = word(predicate, slot)
    return ROLE_NAMES.get(name, name)


def members(name: str) -> set[str]:
    return MEMBERS.get(name, {name})


def people(p: Element, roles: Roles) -> list[str]:
    return [roles.get(role(p, slot), role(p, slot)) for slot in ("first", "second")]


def mentions_other(rule: Iterable[Element]) -> bool:
    return any("other" in (role(p, "first"), role(p, "second")) for p in rule)


def intent_of(p: Element) -> Intent | None:
    people = role(p, "first"), role(p, "second")
    if word(p, "type") == "relationship":
        return (word(p, "relationship"), not flag(p, "negated"), *people)
    sign = word(p, "comparator")
    return (word(p, "networkType"), sign == "+", *people) if sign in ("+", "-") else None


class State:
    """The starting state, and what is true in it."""

    def __init__(self, root: Element) -> None:
        characters = root.findall("Cast/Character")
        self.cast = [word(c, "name") for c in characters]
        by_id = {word(c, "networkID"): word(c, "name") for c in characters}
        self.traits = {word(c, "name"): {word(t, "type") for t in c.iter("Trait")} for c in characters}
        self.statuses = [(word(s, "type"), word(s, "from"), word(s, "to")) for s in root.iter("Status")]
        self.edges = {
            (word(n, "type"), by_id[word(e, "from")], by_id[word(e, "to")]): number(e, "value")
            for n in root.iter("Network")
            for e in n.iter("edge")
            if word(e, "from") in by_id and word(e, "to") in by_id
        }
        self.ties = {(word(r, "type"), frozenset((word(r, "from"), word(r, "to")))) for r in root.iter("Relationship")}
        self.qualities: dict[str, set[str]] = defaultdict(set)
        self.links: dict[tuple[str, str], set[str]] = defaultdict(set)
        for p in root.iter("Proposition"):
            head, link, tail = word(p, "head"), word(p, "connection"), word(p, "tail")
            if word(p, "type") == "truth":
                self.qualities[head].add(tail)
            else:
                self.links[head, "dislikes" if link == "dislike" else link].add(tail)
                self.links[head, ""].add(tail)
        self.events = [
            (word(e, "SFDBLabel"), word(e, "initiator"), word(e, "responder"), -number(e, "time"))
            for e in root.iter("BackstoryContext")
        ]

    def score(self, network: str, a: str, b: str) -> int:
        return self.edges.get((network, a, b), USUAL[network])

    def ages(self, p: Element, a: str, b: str) -> list[int]:
        label, window = word(p, "label"), number(p, "window")
        return [
            age
            for kind, by, to, age in self.events
            if (not label or kind in members(label)) and a in ("", by) and b in ("", to) and age <= (window or age)
        ]

    def count_events(self, p: Element, a: str, b: str) -> int:
        return len(self.ages(p, a, b))

    def count_things(self, p: Element, a: str, b: str) -> int:
        things = self.links[a, word(p, "firstSubjective")]
        if b:
            things = things & self.links[b, word(p, "secondSubjective")]
        label = word(p, "label")
        return sum(thing in self.qualities and (not label or label in self.qualities[thing]) for thing in things)

    def network(self, p: Element, a: str, b: str) -> bool | None:
        """None if the test is about a group with nobody in it."""
        network, comparator, value = word(p, "networkType"), word(p, "comparator"), number(p, "value")
        if comparator == "averageopinion":
            opinions = [self.score(network, c, a) for c in self.cast if c != a]
            return sum(opinions) > value * len(opinions)
        if comparator in GROUPS:
            group = [c for c in self.cast if c != b and (GROUPS[comparator], frozenset((a, c))) in self.ties]
            return sum(self.score(network, c, b) for c in group) < value * len(group) if group else None
        score = self.score(network, a, b)
        return {"greaterthan": score > value, "lessthan": score < value}.get(comparator, False)

    def plain(self, p: Element, a: str, b: str) -> bool | None:
        """A predicate before any negation."""
        match word(p, "type"):
            case "trait":
                return bool(members(word(p, "trait")) & (self.traits.get(a, set()) | {a}))
            case "status":
                name = word(p, "status")
                return any(
                    kind in members(name) and by == a and (name not in DIRECTED or to == b)
                    for kind, by, to in self.statuses
                )
            case "relationship":
                return (word(p, "relationship"), frozenset((a, b))) in self.ties
            case "network":
                return self.network(p, a, b)
            case "sfdb label":
                return self.count_events(p, a, b) > 0
            case "ckbentry":
                return self.count_things(p, a, b) > 0
            case kind:
                raise ValueError(f"unknown kind of predicate: {kind}")

    def count(self, p: Element, a: str, b: str) -> int:
        kind, slot = word(p, "type"), word(p, "numTimesRoleSlot") or "first"
        if kind == "sfdb label":
            return self.count_events(p, "" if slot == "second" else a, "" if slot == "first" else b)
        if slot == "both":
            return self.count_things(p, a, b)
        if slot == "first":
            return sum(bool(self.plain(p, a, c)) for c in self.cast if c != a)
        return sum(bool(self.plain(p, c, b)) for c in self.cast if c != b)

    def predicate(self, p: Element, roles: Roles, intent: Intent | None) -> bool:
        a, b = people(p, roles)
        if flag(p, "isSFDB") and word(p, "type") != "sfdb label":
            return False  # It asks whether something changed, and nothing has yet.
        if flag(p, "intent"):
            return intent is not None and intent_of(p) == intent
        if flag(p, "numTimesUniquelyTrueFlag"):
            return (self.count(p, a, b) >= number(p, "numTimesUniquelyTrue")) != flag(p, "negated")
        result = self.plain(p, a, b)
        return result is not None and result != (flag(p, "negated") and word(p, "type") != "ckbentry")

    def holds(self, rule: Iterable[Element], roles: Roles, intent: Intent | None = None) -> bool:
        if not all(self.predicate(p, roles, intent) for p in rule):
            return False
        # The original dates all backstory 0, so that no order can fail. Parlour keeps its order, and states are at 0.
        ages = [
            min(self.ages(p, *people(p, roles))) if word(p, "type") == "sfdb label" else 0
            for p in sorted((p for p in rule if number(p, "sfdbOrder")), key=lambda p: number(p, "sfdbOrder"))
        ]
        return ages == sorted(ages, reverse=True)

    def fillings(self, rule: Iterable[Element], roles: Roles) -> list[Roles]:
        """The roles as they are, or with each third person if the rule needs one."""
        if "other" in roles or not mentions_other(rule):
            return [roles]
        return [roles | {"other": c} for c in self.cast if c not in roles.values()]

    def passes(self, gate: list[Element], a: str, b: str) -> list[Roles]:
        return [roles for roles in self.fillings(gate, {"initiator": a, "responder": b}) if self.holds(gate, roles)]

    def total(self, rules: list[Element], passes: list[Roles], intent: Intent | None) -> int:
        return sum(
            number(rule, "weight")
            for gated in passes
            for rule in rules
            for roles in self.fillings(rule, gated)
            if self.holds(rule, roles, intent)
        )


@dataclass(frozen=True)
class Sums:
    desire: int
    response: int
    # The part of the response that the original leaves out, as the responder has no open exchange of that intent.
    uncached: int


def work_out(folder: Path) -> dict[Triple, Sums]:
    roots = [ElementTree.parse(path).getroot() for path in sorted([*folder.glob("*.xml"), *folder.glob("Games/*.xml")])]
    state = State(next(root for root in roots if root.tag == "CiFState"))
    own, theirs = "InitiatorInfluenceRuleSet/InfluenceRule", "ResponderInfluenceRuleSet/InfluenceRule"
    games = [
        (game, intent_of(wish))
        for root in roots
        for game in root.iter("SocialGame")
        if (wish := game.find("Intents/Rule/Predicate")) is not None and game.findall("Instantiations/Instantiation")
    ]
    intents = {intent for _, intent in games}
    pairs = list(permutations(state.cast, 2))

    general: dict[tuple[Intent | None, str, str], int] = defaultdict(int)
    for theory in (theory for root in roots for theory in root.iter("Microtheory")):
        gate, rules = theory.findall("Definition/Rule/Predicate"), theory.findall(own)
        for a, b in pairs:
            passes = state.passes(gate, a, b)
            for intent in intents:
                general[intent, a, b] += state.total(rules, passes, intent)

    gates = {game: game.findall("Preconditions/Rule/Predicate") for game, _ in games}
    playable = [(g, intent, a, b, p) for g, intent in games for a, b in pairs if (p := state.passes(gates[g], a, b))]
    cached = {(intent, a, b) for _, intent, a, b, _ in playable}
    return {
        (word(game, "name"), a, b): Sums(
            desire=state.total(game.findall(own), passes, intent) + general[intent, a, b],
            response=state.total(game.findall(theirs), passes, intent) + general[intent, b, a],
            uncached=0 if (intent, b, a) in cached else general[intent, b, a],
        )
        for game, intent, a, b, passes in playable
    }


def ask(parlour: str, folder: Path) -> dict[Triple, set[tuple[float, float]]]:
    """Parlour's desire and response for each triple. It prints a row for each outcome, and they should all agree."""
    command = [parlour, "volitions", str(folder), "--exchanges", "--json"]
    found: dict[Triple, set[tuple[float, float]]] = defaultdict(set)
    for row in json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout):
        found[row["exchange"].lower(), row["actor"].lower(), row["target"].lower()].add(
            (row["desire"], row["response"])
        )
    return dict(found)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Prom Week's CiFStates folder")
    parser.add_argument("parlour", help="the parlour program")
    arguments = parser.parse_args()
    expected, found = work_out(arguments.folder), ask(arguments.parlour, arguments.folder)

    triples = sorted(expected.keys() | found.keys())
    differences = 0
    for triple in triples:
        want = {(sums.desire, sums.response)} if (sums := expected.get(triple)) else set()
        got = found.get(triple, set())
        if want != got:
            differences += 1
            print(f"{triple}: (desire, response) is {sorted(want)} from the XML and {sorted(got)} from Parlour")
    print(f"{len(triples) - differences} of {len(triples)} agree")
    affected = [sums for sums in expected.values() if sums.uncached]
    flipped = sum((sums.response >= 0) != (sums.response - sums.uncached >= 0) for sums in affected)
    print(f"{len(affected)} responses count microtheories that the original would skip; {flipped} answers change")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
