# What the release ran to save the data files beside this script.
sql """
select i as id, ['north', 'south', 'Zürich'][1 + i % 3] as region, (i * i % 7 > 1)::int as open, i * i % 5 as visits,
  1 + (i - 1) // 4 as firm, 2020 + (i - 1) % 4 as year, nullif(i * 37 % 23, 5) / 4 as x, (i * 53 % 31 + i)::double as y,
  (i / 8)::float as dose, date '2024-01-31' + (i * 17)::int as day, timestamp '2024-03-01 23:00:00.25' + interval (i) hour as seen
from range(1, 25) t(i)
""" into made
encode region, generate(area)
label variable x "Größe, in ""units"""
label define yesno -1 "Unknown" 0 "No" 1 "Sí"
label values open yesno
save labelled.parquet
export labelled.feather
export labelled.dta
generate long_id = id + 1234567890123456789
generate busy = visits > 1
keep long_id busy
keep in 1/3
save exact.parquet

# Two different sets with one name.
sql from (values (1, 'north'), (2, 'south')) t(id, region) into right
encode region, replace
store right
sql from (values (1, 'east'), (2, 'north')) t(id, region) into left
encode region, replace
join right on id
save two_sets.parquet
export two_sets.feather
export two_sets.dta

# A last row that reads like a note under a table.
sql from (values ('Search', 12), ('Friend', 7), ('Source: unknown', null)) t(heard_by, people) into answers
export answers.xlsx
