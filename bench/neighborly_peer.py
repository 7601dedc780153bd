"""Time a history of `parish` beside a town of the same size in Neighborly: neighborly_peer.py PROGRAM."""

import json
import random
import statistics
import subprocess
import sys
import time
from importlib import import_module
from typing import Any

PEOPLE = 200
MOST_YEARS_TO_GROW = 150
PAIRS = 3
OUR_YEARS = 50
THEIR_YEARS = 3
TARGET = 10
TRADES = ["mill", "inn", "forge", "bakery", "dairy", "tannery"]


def part(name: str) -> Any:
    return import_module(f"neighborly.{name}")


def define(town: Any, library: str, key: str, **fields: object) -> None:
    found = town.world.resource_manager.get_resource(getattr(part("libraries"), library))
    found.add_definition_from_obj({"definition_id": key, **fields})


def new_town() -> Any:
    """Neighborly's package has its systems, traits and life events, but no town to play them in."""
    config = part("config")
    quiet = config.LoggingConfig(logging_enabled=False)
    town = part("simulation").Simulation(config.SimulationConfig(seed=1, settlement="town", logging=quiet))
    for trade in TRADES:
        for job in ("master", "hand"):
            define(town, "JobRoleLibrary", f"{trade}_{job}", display_name=job)
        hands = {f"{trade}_hand": 2}
        define(town, "BusinessLibrary", trade, name=trade, owner_role=f"{trade}_master", employee_roles=hands)
    for name, sex in (("woman", "Female"), ("man", "Male")):
        define(town, "CharacterLibrary", name, species="human", sex=sex)
    define(town, "ResidenceLibrary", "terrace", display_name="terrace", residential_units=8)
    define(
        town,
        "DistrictLibrary",
        "ward",
        name="ward",
        business_types=[{"with_id": trade} for trade in TRADES],
        character_types=[{"with_id": "woman"}, {"with_id": "man"}],
        residence_types=[{"with_id": "terrace"}],
        business_slots=3,
        residential_slots=5,
    )
    define(town, "SettlementLibrary", "town", districts=[{"with_id": "ward"}] * 4)
    for plugin in ("events", "traits", "character_names", "settlement_names"):
        part(f"plugins.default_{plugin}").load_plugin(town)
    return town


def living(town: Any) -> int:
    return len(town.world.get_components((part("components.character").Character, part("ecs").Active)))


def play_a_year(town: Any, draws: random.Random) -> float:
    """Gives the seconds that Neighborly itself took. Nobody marries unless each pair is given a compatibility."""
    seconds = 0.0
    for _ in range(12):
        start = time.perf_counter()
        town.step()
        seconds += time.perf_counter() - start
        for _, pair in town.world.get_component(part("components.relationship").Relationship):
            for name in ("compatibility", "romantic_compatibility"):
                stat = part("helpers.stats").get_stat(pair.gameobject, name)
                stat.base_value = stat.base_value or draws.uniform(-5, 10)
    return seconds


def ours(program: str, seed: int) -> tuple[float, float]:
    """Years a second, with loading and the chronicle counted, and the mean number living."""
    start = time.perf_counter()
    command = [program, "history", "parish", "--years", str(OUR_YEARS), "--seed", str(seed), "--json"]
    history = json.loads(subprocess.check_output(command))
    return OUR_YEARS / (time.perf_counter() - start), statistics.mean(year["living"] for year in history["years"])


def main(program: str) -> None:
    town, draws = new_town(), random.Random(1)
    for _ in range(MOST_YEARS_TO_GROW):
        if living(town) >= PEOPLE:
            break
        play_a_year(town, draws)
    else:
        sys.exit(f"Neighborly's town never reached {PEOPLE} people")
    ratios = []
    for seed in range(1, PAIRS + 1):
        theirs = THEIR_YEARS / sum(play_a_year(town, draws) for _ in range(THEIR_YEARS))
        mine, people = ours(program, seed)
        ratios.append(mine / theirs)
        print(f"years a second: {mine:.1f} with {people:.0f} people, against {theirs:.2f} with {living(town)}")
    ratio = statistics.median(ratios)
    print(f"{ratio:.0f} times as fast; the target is {TARGET} at least")
    sys.exit(ratio < TARGET)


if __name__ == "__main__":
    main(sys.argv[1])
