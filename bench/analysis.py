"""Time one ten-cell analysis in TabDat's three modes, and in ipykernel with pandas, Polars and DuckDB.

Each round starts a fresh kernel. Imports are not timed; the start of TabDat's Polars worker is.
"""

from functools import partial
from pathlib import Path

from harness import WORKERS, Figures, Kernel, compare, generate, options, workplace

MEASURES = ["wage", "lw", "size", "hours"]
SETUP = {
    "tabdat": "sql select 1",
    "pandas": "import pandas as pd; FIVE = ['count', 'mean', 'std', 'min', 'max']",
    "polars": """import polars as pl; from polars import col
def five(name): return [getattr(col(name), s)().alias(s + name) for s in ['count', 'mean', 'std', 'min', 'max']]""",
    "duckdb": """from duckdb import sql
def five(name): return ', '.join(f'{s}({name})' for s in ['count', 'avg', 'stddev_samp', 'min', 'max'])""",
}
CELLS = {
    "load": {
        "tabdat": "use FILE",
        "pandas": "data = pd.read_parquet('FILE')",
        "polars": "data = pl.read_parquet('FILE')",
        "duckdb": "data = sql(\"from 'FILE'\")",
    },
    "filter": {
        "tabdat": "keep if age >= 18",
        "pandas": "data = data[data.age >= 18]",
        "polars": "data = data.filter(col.age >= 18)",
        "duckdb": "data = data.filter('age >= 18')",
    },
    "two new variables": {
        "tabdat": "generate lw = ln(wage)\ngenerate size = kids + educ + 1",
        "pandas": "data['lw'] = np.log(data.wage.where(data.wage > 0)); data['size'] = data.kids + data.educ + 1",
        "polars": "data = data.with_columns(lw=pl.when(col.wage > 0).then(col.wage.log()),"
        " size=col.kids + col.educ + 1)",
        "duckdb": "data = data.select('*, if(wage > 0, ln(wage), null) as lw, kids + educ + 1 as size')",
    },
    "replace": {
        "tabdat": "replace hours = 0 if hours > 55",
        "pandas": "data.loc[data.hours > 55, 'hours'] = 0",
        "polars": "data = data.with_columns(hours=pl.when(col.hours > 55).then(0).otherwise(col.hours))",
        "duckdb": "data = data.select('* replace (if(hours > 55, 0, hours) as hours)')",
    },
    "summarize four variables": {
        "tabdat": "summarize " + " ".join(MEASURES),
        "pandas": f"data[{MEASURES}].agg(FIVE)",
        "polars": f"data.select(statistic for name in {MEASURES} for statistic in five(name))",
        "duckdb": f"data.aggregate(', '.join(map(five, {MEASURES}))).fetchall()",
    },
    "crosstab": {
        "tabdat": "tabulate region sex, row",
        "pandas": "n = data.groupby(['region', 'sex']).size(); n / n.groupby('region').sum()",
        "polars": "data.group_by('region', 'sex').len().with_columns(share=col.len / col.len.sum().over('region'))",
        "duckdb": "sql('''select region, sex, count(*), count(*) / sum(count(*)) over (partition by region)"
        " from data group by 1, 2 order by 1, 2''').fetchall()",
    },
    "summarize by group": {
        "tabdat": "by sector: summarize wage",
        "pandas": "data.groupby('sector').wage.agg(FIVE)",
        "polars": "data.group_by('sector').agg(five('wage')).sort('sector')",
        "duckdb": "data.aggregate('sector, ' + five('wage')).order('sector').fetchall()",
    },
    "bar chart": {
        "tabdat": "bar sector",
        "pandas": "n = data.sector.value_counts(); plt.bar(n.index, n); plt.show()",
        "polars": "plt.bar(*data['sector'].value_counts(sort=True)); plt.show()",
        "duckdb": "plt.bar(*zip(*data.aggregate('sector, count(*) as n').order('n desc').fetchall())); plt.show()",
    },
    "histogram": {
        "tabdat": "histogram wage, bins=30",
        "pandas": "plt.stairs(*np.histogram(data.wage.dropna(), 30)); plt.show()",
        "polars": "plt.stairs(*np.histogram(data['wage'].drop_nulls(), 30)); plt.show()",
        "duckdb": """low, high = data.aggregate('min(wage), max(wage)').fetchone()
bins = data.filter('wage is not null').aggregate(f'least(floor((wage - {low}) / {(high - low) / 30}), 29), count(*)')
plt.bar(*zip(*bins.fetchall())); plt.show()""",
    },
    "collapse to 100,000 groups": {
        "tabdat": "collapse mean wage hours, by(firm)\nhead",
        "pandas": "data = data.groupby('firm')[['wage', 'hours']].mean(); data.head()",
        "polars": "data = data.group_by('firm').agg(col('wage', 'hours').mean()).sort('firm'); data.head()",
        "duckdb": "data.aggregate('firm, avg(wage), avg(hours)').order('firm').create('firms')\n"
        "sql('from firms limit 5').fetchall()",
    },
}
CONTESTANTS = {
    "TabDat": ("tabdat", ""),
    "TabDat, lazy": ("tabdat", ", lazy"),
    "TabDat, lazy Polars": ("tabdat", ", lazy engine=polars"),
    "pandas": ("pandas", ""),
    "Polars": ("polars", ""),
    "DuckDB": ("duckdb", ""),
}


def analysis(tool: str, file: Path, use_options: str = "", setup: str = "") -> Figures:
    with Kernel("tabdat" if tool == "tabdat" else "python3", file.parent) as kernel:
        if tool != "tabdat":
            kernel.milliseconds("import matplotlib.pyplot as plt, numpy as np")
        kernel.milliseconds(f"{SETUP[tool]}\n{setup}")
        yield from kernel.timed(
            (name, cells[tool].replace("FILE", file.name + use_options)) for name, cells in CELLS.items()
        )


def workers(folder: Path, rows: int) -> Path:
    return generate(folder / f"workers-{rows}.parquet", WORKERS.format(rows=rows))


def main() -> None:
    arguments = options(__doc__).parse_args()
    with workplace(arguments) as folder:
        file = workers(folder, arguments.rows)
        compare(
            {name: partial(analysis, tool, file, use) for name, (tool, use) in CONTESTANTS.items()}, arguments.rounds
        )


if __name__ == "__main__":
    main()
