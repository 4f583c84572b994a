"""Time the operations that make a new table, against pandas, Polars and DuckDB in ipykernel.

Each time runs from the file to a look at the result, in a fresh kernel. All give the same order of rows. The look is
a mean, by groups or of each new column, since TabDat reads a file's columns only when they are needed.
"""

from functools import partial
from pathlib import Path

from analysis import workers
from harness import Figures, Kernel, compare, generate, options, workplace

SETUP = {
    "tabdat": "sql select 1",
    "pandas": "import pandas as pd",
    "polars": "import polars as pl",
    "duckdb": "from duckdb import sql\ndef numbered(file): return f\"read_parquet('{file}', file_row_number=true)\"",
}
OPERATIONS = {
    "left join to 100,000 firms": {
        "tabdat": 'use {workers}\njoin "{firms}" on firm, how=left',
        "pandas": "d = pd.read_parquet('{workers}').merge(pd.read_parquet('{firms}'), on='firm', how='left')",
        "polars": "d = pl.read_parquet('{workers}').join(pl.read_parquet('{firms}'), on='firm', how='left',"
        " maintain_order='left_right')",
        "duckdb": "sql('create table d as select * exclude (file_row_number) from ' + numbered('{workers}')"
        " + ' w left join ' + numbered('{firms}')"
        " + ' f using (firm) order by w.file_row_number, f.file_row_number')",
    },
    "stable sort by two keys": {
        "tabdat": "use {workers}\nsort sector -wage",
        "pandas": "d = pd.read_parquet('{workers}').sort_values(['sector', 'wage'], ascending=[True, False])",
        "polars": "d = pl.read_parquet('{workers}').sort('sector', 'wage', descending=[False, True], nulls_last=True,"
        " maintain_order=True)",
        "duckdb": "sql('create table d as select * exclude (file_row_number) from ' + numbered('{workers}')"
        " + ' order by sector, wage desc, file_row_number')",
    },
    "reshape long, 10 columns": {
        "tabdat": "use {wide}\nreshape long x, i(id) j(t)",
        "pandas": "d = pd.read_parquet('{wide}').set_index('id').stack()"
        ".rename_axis(['id', 't']).reset_index(name='x')",
        "polars": "d = pl.read_parquet('{wide}').with_row_index()"
        ".unpivot(index=['index', 'id'], variable_name='t', value_name='x')"
        ".sort('index', maintain_order=True).drop('index')",
        "duckdb": "sql('create table d as select id, t, x from ' + numbered('{wide}')"
        " + \" unpivot include nulls (x for t in (columns('x_.*'))) order by file_row_number, t\")",
    },
    "reshape wide, 10 columns": {
        "tabdat": "use {long}\nreshape wide x, i(id) j(t)",
        "pandas": "d = pd.read_parquet('{long}').pivot_table('x', 'id', 't', aggfunc='max', sort=False)",
        "polars": "d = pl.read_parquet('{long}').pivot('t', index='id', values='x', aggregate_function='max')",
        "duckdb": "sql('create table d as select id, ' + ', '.join(f'max(x) filter (t = {{t}})' for t in range(10))"
        " + ' from ' + numbered('{long}') + ' group by id order by min(file_row_number)')",
    },
    "load CSV": {
        "tabdat": "use {csv}",
        "pandas": "d = pd.read_csv('{csv}')",
        "polars": "d = pl.read_csv('{csv}')",
        "duckdb": "sql(\"create table d as from '{csv}'\")",
    },
}


# The groups, and what is averaged.
LOOKS = {
    "left join to 100,000 firms": ("region", "rating"),
    "stable sort by two keys": ("region", "hours"),
    "reshape long, 10 columns": ("t", "x"),
    "reshape wide, 10 columns": ("", "x_*"),
    "load CSV": ("region", "wage"),
}


def look(tool: str, group: str, value: str) -> str:
    if tool == "tabdat":
        return f"tabstat {value}, stats(mean)" + (f" by({group})" if group else "")
    if not group:
        return "sql('select avg(columns(*)) from d').fetchall()" if tool == "duckdb" else "d.mean()"
    return {
        "pandas": f"d.groupby('{group}')['{value}'].mean()",
        "polars": f"d.group_by('{group}').agg(pl.col('{value}').mean())",
        "duckdb": f"sql('select {group}, avg({value}) from d group by 1').fetchall()",
    }[tool]


def operations(tool: str, folder: Path, files: dict[str, str]) -> Figures:
    for name, cells in OPERATIONS.items():
        with Kernel("tabdat" if tool == "tabdat" else "python3", folder) as kernel:
            kernel.milliseconds(SETUP[tool])
            yield name, kernel.milliseconds(cells[tool].format(**files) + "\n" + look(tool, *LOOKS[name]))


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--tools", nargs="+", default=["TabDat", "pandas", "Polars", "DuckDB"])
    arguments = parser.parse_args()
    rows = arguments.rows
    with workplace(arguments) as folder:
        source = workers(folder, rows)
        columns = ", ".join(f"hash(id, {t}) % 100000 / 100 as x_{t}" for t in range(10))
        queries = {
            "firms.parquet": "select n::int as firm, 'firm ' || n as name, n % 997 / 10 as rating"
            " from range(100000) t(n)",
            "wide.parquet": f"select id, {columns} from range({rows // 10}) t(id)",
            "long.parquet": f"select n // 10 as id, (n % 10)::int as t, hash(n) % 100000 / 100 as x"
            f" from range({rows}) t(n)",
            "csv.csv": f"from '{source}'",
        }
        files = {Path(name).stem: generate(folder / f"{rows}-{name}", query).name for name, query in queries.items()}
        files["workers"] = source.name
        names: list[str] = arguments.tools
        compare({name: partial(operations, name.lower(), folder, files) for name in names}, arguments.rounds)


if __name__ == "__main__":
    main()
