"""Writes times.parquet: times around the changes of a zone, and what Python's zoneinfo makes of them."""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq

YEARS = (2, 1500, 1883, 1887, 1919, 1948, 1969, 1985, 2011, 2017, 2024, 2037, 2040, 2200, 2569, 2570, 2972, 9998)
zone = ZoneInfo(sys.argv[1])


def offset(instant: datetime) -> timedelta | None:
    return instant.astimezone(zone).utcoffset()


def change_between(low: datetime, high: datetime) -> datetime:
    while (half := (high - low) // 2) > timedelta(0):
        low, high = (low + half, high) if offset(low + half) == offset(low) else (low, low + half)
    return high


def landmarks() -> Iterator[datetime]:
    """The start of each year on the zone's clocks, and the changes in it."""
    for year in YEARS:
        yield datetime(year, 1, 1, tzinfo=zone).astimezone(UTC)
        for days in range(366):
            start = datetime(year, 1, 1, tzinfo=UTC) + timedelta(days)
            if offset(start) != offset(end := start + timedelta(1)):
                yield change_between(start, end)


def rows() -> Iterator[dict[str, object]]:
    for landmark in landmarks():
        just_before = (landmark - timedelta(microseconds=1)).astimezone(zone).replace(tzinfo=None)
        for minutes in range(-120, 121, 15):
            for micros in (-1, 0):
                step = timedelta(minutes=minutes, microseconds=micros)
                shown = (landmark + step).astimezone(zone)
                # These run on through the hours that a change skips.
                clock = just_before + timedelta(microseconds=1) + step
                instant = clock.replace(tzinfo=zone).astimezone(UTC)
                yield {
                    "seen": landmark + step,
                    "shown": shown.isoformat(" ").replace(".000000", "").removesuffix(":00"),
                    "shown_day": shown.date(),
                    "shown_hour": shown.hour,
                    "clock": clock,
                    "instant": instant,
                    "unclear": instant != clock.replace(tzinfo=zone, fold=1).astimezone(UTC),
                    "day_start": datetime.combine(shown.date(), datetime.min.time(), zone).astimezone(UTC),
                }


table = pa.Table.from_pylist(list(rows()))
pq.write_table(table, "times.parquet")
near = pa.Table.from_pylist([row for row in table.to_pylist() if 1700 < row["clock"].year < 2250])
finer = [f.with_type(pa.timestamp("ns", f.type.tz)) if f.name in ("seen", "clock") else f for f in near.schema]
pq.write_table(near.cast(pa.schema(finer)), "nanoseconds.parquet")
