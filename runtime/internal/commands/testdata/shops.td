# The manual's example data: twelve made-up shops.
sql """
from (values
  (1, 'Corner Market', 34, 52000.0::double, 48.0::double, 'north', true, date '1991-03-15'),
  (2, 'Bay Books', 12, 31000.0, 37.5, 'south', false, date '2013-07-01'),
  (3, 'Alder Tools', 45, 67000.0, 55.0, 'north', true, date '1980-01-31'),
  (4, 'Dune Cafe', 3, null, 70.0, 'east', true, date '2022-11-20'),
  (5, 'Elm Bakery', 27, 44000.0, 62.5, 'south', false, date '1998-05-04'),
  (6, 'Ferry Fish', 51, 58000.0, 40.0, 'east', null, date '1974-09-09'),
  (7, 'Gate Garden', 8, 23000.0, null, 'south', false, date '2017-02-28'),
  (8, 'Hill Cycles', 19, 39000.0, 45.0, 'north', false, null),
  (9, 'Iron Works', 62, 81000.0, 50.0, 'east', true, date '1963-12-01'),
  (10, 'Jetty Shoes', 27, 36000.0, 42.0, null, true, date '1998-08-17'),
  (11, 'Kiln Pottery', 15, 18000.0, 20.0, 'south', true, date '2010-04-12'),
  (12, 'Lock Prints', 40, 47000.0, 44.0, 'north', false, date '1985-06-30')
) t(id, name, age, income, hours, region, urban, opened) order by id
""" into shops
save shops.parquet
drop table shops
