"""Time a cleaning job in TabDat and in ipykernel with Polars: load a CSV, mend it, look, join, work by group, pivot.

Each round starts a fresh kernel, and imports are not timed.
"""

from functools import partial
from pathlib import Path

from harness import Figures, Kernel, compare, generate, options, workplace

ORDERS = """
select n as ticket, (hash(n, 'who') % 250000)::int as customer,
  date '2020-01-01' + (hash(n, 'when') % 1500)::int as day,
  ['Web', 'web ', 'SHOP', ' shop', 'Phone', 'kiosk', 'App'][1 + (hash(n, 'how') % 7)::int] as channel,
  'P' || hash(n, 'family') % 300 || '-' || hash(n, 'size') % 80 as product,
  if(hash(n, 'free') % 30 = 0, null, hash(n, 'price') % 50000 / 100) as price, (hash(n, 'items') % 12)::int as items
from range({rows}) t(n)
"""
CUSTOMERS = "select n as customer, 'town ' || hash(n) % 150 as town from range(250000) t(n)"
SETUP = {
    "tabdat": "sql select 1",
    "polars": """import polars as pl; from polars import col
def five(name): return [getattr(col(name), s)().alias(s) for s in ['count', 'mean', 'std', 'min', 'max']]""",
}
CELLS = {
    "load CSV": {"tabdat": "use FILE", "polars": "d = pl.read_csv('FILE', try_parse_dates=True)"},
    "mend text, derive": {
        "tabdat": 'replace channel = lower(trim(channel))\ngenerate family = regexextract(product, "^P[0-9]+")\n'
        "generate each = price / (items + 1)",
        "polars": "d = d.with_columns(col.channel.str.strip_chars().str.to_lowercase(),"
        " family=col.product.str.extract('^(P[0-9]+)'), each=col.price / (col('items') + 1))",
    },
    "five looks": {
        "tabdat": 'tabulate channel\ncount if family == "P7"\nby channel: summarize each\ntabulate family\n'
        "codebook family",
        "polars": "d['channel'].value_counts(); (d['family'] == 'P7').sum(); d.group_by('channel').agg(five('each'))\n"
        "d['family'].value_counts(); d['family'].n_unique()",
    },
    "left join": {
        "tabdat": "join customers.parquet on customer, how=left",
        "polars": "d = d.join(pl.read_parquet('customers.parquet'), on='customer', how='left',"
        " maintain_order='left_right')",
    },
    "less the group's mean": {
        "tabdat": "by customer: generate above = price - mean(price)\nsummarize above",
        "polars": "d = d.with_columns(above=col.price - col.price.mean().over('customer')); d.select(five('above'))",
    },
    "lag within groups": {
        "tabdat": "by customer (day ticket): generate before = lag(price)\nsummarize before",
        "polars": "d = d.with_columns(before=col.price.shift().over('customer', order_by=['day', 'ticket']))\n"
        "d.select(five('before'))",
    },
    "first of each group": {
        "tabdat": "by customer channel: keep in 1\ncount",
        "polars": "d = d.unique(['customer', 'channel'], keep='first', maintain_order=True); len(d)",
    },
    "quartiles by group": {
        "tabdat": "tabstat price, by(town) stats(p25 median p75)",
        "polars": "d.group_by('town').agg(col.price.quantile(p).alias(str(p)) for p in (0.25, 0.5, 0.75)).sort('town')",
    },
    "collapse and pivot": {
        "tabdat": "generate m = month(day)\ncollapse (sum) price, by(customer m)\n"
        "reshape wide price, i(customer) j(m)\nhead",
        "polars": "d = d.group_by('customer', m=col.day.dt.month()).agg(col.price.sum()).sort('customer', 'm')\n"
        "d = d.pivot('m', index='customer', values='price'); d.head()",
    },
}


def cleaning(tool: str, file: Path) -> Figures:
    with Kernel("tabdat" if tool == "tabdat" else "python3", file.parent) as kernel:
        kernel.milliseconds(SETUP[tool])
        yield from kernel.timed((name, cells[tool].replace("FILE", file.name)) for name, cells in CELLS.items())


def main() -> None:
    parser = options(__doc__)
    parser.set_defaults(rows=4_000_000)
    arguments = parser.parse_args()
    with workplace(arguments) as folder:
        file = generate(folder / f"orders-{arguments.rows}.csv", ORDERS.format(rows=arguments.rows))
        generate(folder / "customers.parquet", CUSTOMERS)
        compare({name: partial(cleaning, name.lower(), file) for name in ("TabDat", "Polars")}, arguments.rounds)


if __name__ == "__main__":
    main()
