"""Checks that pandas reads what TabDat wrote in this folder, and writes the same table for TabDat to read."""

import pandas as pd

expected = pd.DataFrame(
    {
        "id": [1, 2, 3],
        "x": [0.1 + 0.2, None, -1.5e-12],
        "name": ['=1+1, "é"', "two\nlines", None],
        "flag": [True, False, True],
        "day": pd.to_datetime(["1959-12-31", None, "2024-02-29"]),
        "seen": pd.to_datetime(["2024-03-01 12:30:45.250", "1999-12-31 23:59:59.000", None]),
    }
)
readers = {
    "parquet": pd.read_parquet,
    "feather": pd.read_feather,
    "csv": lambda path: pd.read_csv(path, float_precision="round_trip"),
    "tsv.gz": lambda path: pd.read_csv(path, sep="\t", float_precision="round_trip"),
    "xlsx": pd.read_excel,
    "dta": lambda path: pd.read_stata(path, convert_categoricals=False).replace({"name": {"": None}}),
    "json": lambda path: pd.read_json(path, precise_float=True),
    "jsonl": lambda path: pd.read_json(path, lines=True, precise_float=True),
}
for extension, reader in readers.items():
    got = reader(f"ours.{extension}")
    for name in ("day", "seen"):
        got[name] = pd.to_datetime(got[name], format="ISO8601")
    pd.testing.assert_frame_equal(got.astype(expected.dtypes), expected, check_exact=True, obj=extension)

with pd.read_stata("ours.dta", iterator=True) as stata:
    assert stata.variable_labels()["x"] == "Größe"
    assert list(stata.read()["id"]) == ["one", "two", "three"]

# pandas rounds numbers when it writes JSON, and would write the first name as a formula.
expected = expected.assign(x=[0.25, None, -1.5], name=['a, "é"', "two\nlines", None])
expected.to_parquet("theirs.parquet")
expected.to_feather("theirs.feather")
expected.to_csv("theirs.csv", index=False)
expected.to_csv("theirs.tsv.gz", sep="\t", index=False)
expected.to_excel("theirs.xlsx", index=False)
expected.to_stata("theirs.dta", write_index=False, version=118)
expected.to_json("theirs.json", orient="records", date_format="iso")
expected.to_json("theirs.jsonl", orient="records", date_format="iso", lines=True)
