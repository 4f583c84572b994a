"""Changes a file that TabDat saved, as another program would: pyarrow keeps the metadata, whatever it changes."""

import json
import sys

import pandas as pd
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq

KEY = b"tabdat.declarations"


def write(name, table, text=None):
    if text is not None:
        table = table.replace_schema_metadata({KEY: text})
    pq.write_table(table, f"{name}.parquet")
    feather.write_feather(table, f"{name}.feather")


def changed(table, name, values):
    return table.set_column(table.column_names.index(name), name, pa.array(values))


def main(folder):
    saved = pq.read_table(f"{folder}/declared_1.parquet")
    stored = json.loads(saved.schema.metadata[KEY])
    assert json.loads(feather.read_table(f"{folder}/declared_1.feather").schema.metadata[KEY]) == stored
    assert len(pd.read_parquet(f"{folder}/declared_1.parquet")) == 4
    assert len(pd.read_feather(f"{folder}/declared_1.feather")) == 4

    def with_part(part, **fields):
        return json.dumps({**stored, part: {**stored[part], **fields}})

    write("added", saved, json.dumps({**stored, "more": [1]}))
    write("doubled", pa.concat_tables([saved, saved]))
    write("narrowed", saved.drop_columns(["status"]))
    write("negative", changed(saved, "w", [1, -2, 3, 4]))
    write("retyped", changed(saved, "t", list("abcd")))
    write("later", saved, '{"version": 2, "panel": []}')
    write("cut", saved, json.dumps(stored)[:40])
    write("period", saved, with_part("panel", period="fortnight"))
    write("zone", saved, with_part("panel", zone="Nowhere"))
    write("delta", saved, with_part("panel", delta=0))
    write("codes", saved, with_part("survival", fails_at=[None]))
    write("nocodes", saved, with_part("survival", fails_at=[]))


if sys.argv[1:]:
    main(sys.argv[1])
