"""Writes tables to Parquet with other programs' writers: a line of JSON for each, answered by one line."""

import json
import sys
from decimal import Decimal

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet

TYPES = {
    "BOOLEAN": (pa.bool_(), lambda text: text == "true"),
    "VARCHAR": (pa.string(), str),
    "FLOAT": (pa.float32(), float),
    "DOUBLE": (pa.float64(), float),
    "TINYINT": (pa.int8(), int),
    "SMALLINT": (pa.int16(), int),
    "INTEGER": (pa.int32(), int),
    "BIGINT": (pa.int64(), int),
    "UTINYINT": (pa.uint8(), int),
    "USMALLINT": (pa.uint16(), int),
    "UINTEGER": (pa.uint32(), int),
    "UBIGINT": (pa.uint64(), int),
    "DATE": (pa.date32(), int),
    "TIMESTAMP": (pa.timestamp("us"), int),
    "TIMESTAMP WITH TIME ZONE": (pa.timestamp("us", "Asia/Tokyo"), int),
    "TIMESTAMP_NS": (pa.timestamp("ns"), int),
    "TIMESTAMPTZ_NS": (pa.timestamp("ns", "America/New_York"), int),
}


def array(name, texts):
    if name.startswith("DECIMAL"):
        kind, read = pa.decimal128(*map(int, name[8:-1].split(","))), Decimal
    else:
        kind, read = TYPES[name]
    return pa.array([None if text is None else read(text) for text in texts], kind)


def with_duckdb(table, path, group_rows):
    batches = pa.RecordBatchReader.from_batches(table.schema, table.to_batches(group_rows))
    connection.from_arrow(batches).write_parquet(path, row_group_size=group_rows)


def with_polars(table, path, group_rows):
    polars.from_arrow(table).write_parquet(path, row_group_size=group_rows, statistics=True)


def with_pyarrow(table, path, group_rows):
    pyarrow.parquet.write_table(table, path, row_group_size=group_rows, write_page_index=group_rows % 2 == 0)


connection = duckdb.connect(config={"threads": 1})
WRITERS = {"duckdb": with_duckdb, "polars": with_polars, "pyarrow": with_pyarrow}

for line in sys.stdin:
    order = json.loads(line)
    arrays = [array(column["Type"], column["Values"]) for column in order["Columns"]]
    table = pa.table(arrays, names=[column["Name"] for column in order["Columns"]])
    WRITERS[order["Writer"]](table, order["Path"], order["GroupRows"])
    print(pyarrow.parquet.read_metadata(order["Path"]).num_row_groups, flush=True)
