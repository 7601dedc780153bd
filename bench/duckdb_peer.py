"""Score one of make_world.py's worlds with DuckDB, a general engine, on one thread.

Usage: duckdb_peer.py WORLD/yardstick.txt
As for the yardstick, its conditions arrive already evaluated, and loading them is not timed.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import duckdb

SAMPLES = 3
# A rule has one or two conditions over (x, y), or two by way of a third role and perhaps one over (x, y).
VOLITIONS = """
create or replace temp table volitions as
with matches as (
    select intent, weight, rest, a as x, b as y from rules join holds on condition = one where other is null
    union all
    select intent, weight, rest, to_z.a, from_z.b
    from rules
    join holds to_z on to_z.condition = one
    join holds from_z on from_z.condition = other and from_z.a = to_z.b and from_z.b != to_z.a
), kept as (
    select intent, weight, x, y from matches where rest is null
    union all
    select intent, weight, x, y from matches join holds on condition = rest and a = x and b = y
)
select intent, x, y, sum(weight) as weight from kept group by intent, x, y
"""


def load(text: str, folder: Path) -> duckdb.DuckDBPyConnection:
    header, *lines = text.splitlines()
    count = int(header.split()[2])
    with (folder / "holds.csv").open("w") as holds:
        for condition, cells in enumerate(map(str.split, lines[:count])):
            holds.writelines(f"{condition},{a},{b}\n" for a, b in zip(cells[::2], cells[1::2], strict=True))
    with (folder / "rules.csv").open("w") as rules:
        for intent, weight, has_third_role, one, *more in map(str.split, lines[count:]):
            other, rest = [*([] if has_third_role == "1" else [""]), *more, "", ""][:2]
            rules.write(f"{intent},{weight},{one},{other},{rest}\n")
    database = duckdb.connect(config={"threads": 1})
    database.execute("create table holds (condition smallint, a smallint, b smallint)")
    database.execute("create table rules (intent tinyint, weight int, one smallint, other smallint, rest smallint)")
    for table in ["holds", "rules"]:
        database.execute(f"copy {table} from ? (header false)", [str(folder / f"{table}.csv")])
    return database


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = load(Path(sys.argv[1]).read_text(), Path(folder))
    times = []
    for _ in range(SAMPLES):
        start = time.perf_counter()
        database.execute(VOLITIONS)
        times.append(1000 * (time.perf_counter() - start))
    [(squares,)] = database.execute("select sum(weight * weight) from volitions").fetchall()
    print(json.dumps({"volitions_ms": median(times), "sum_of_squares": squares}))


if __name__ == "__main__":
    main()
