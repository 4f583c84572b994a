sql select 900 * i + 37 * i * i % 4001 as pay, i::double as age, 1e6 * (7 * i % 11) as wealth, i % 3 = 0 as member from range(40) t(i) into people
label variable age "Age"
label variable member "In a union"
quietly regress pay age c.age#c.age wealth member
estimates store full
estimates table full
estimates table full, decimals(1)
coefplot full
table1 pay age wealth member
