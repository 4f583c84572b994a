package commands_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Each row of the page's tables of differences is followed, on the rows of startWithAwkwardRows.
func TestComingFromStata(t *testing.T) {
	page, err := os.ReadFile("../../../docs/stata.md")
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, table := range regexp.MustCompile(`\| In Stata \| Here \|\n.*\n((?:\|.*\n)+)`).FindAllStringSubmatch(string(page), -1) {
		rows = append(rows, strings.Split(strings.TrimSpace(strings.ReplaceAll(table[1], `\|`, "|")), "\n")...)
	}
	reasons, _ := filepath.Abs("../formats/dta/testdata/reasons.dta")
	advice := []following{
		{"generate a = x > 5; list a if «x > 5 | x == .»", ".|true"},
		{`egen n = count(s); list id n if «missing(s)» | s == "none"`, "3 4|4 4"},
		{"generate a = «ln(x)»; generate b = «log(x)»; list a b in 6", "2.19722 0.954243"},
		{"generate a = «round(x→y, 2)»; generate b = «round(x→y / 5) * 5»; list a b in 3/4", "-2.7 -5|7.13 5"},
		{"generate a = «cumsum(coalesce(x, 0))»; generate b = «cumsum(x)»; generate c = «sum(x)»; list a b c in 3/5", "4 4 15|4 . 15|6 6 15"},
		{"generate v = 16777217 / 1; count if v == 16777217", "6"},
		{"generate v = «string(x→{y / 3})»; list v in 1/2", "0.8333333333333334|."},
		{"«bysort» k: generate before = id; «merge» m:1 k using t, keep(1 3); generate place = _n; «sort g→k»; list before place", "1 1|2 2|5 5|3 3|4 4|6 6"},
		{"clear; «input» str2 s float f; whole 16777217; end; list if f == 16777217", "whole 16777217"},
		{"«set seed 1»; generate u = runiform(); list u", "as use t.parquet, lazy engine=polars; set obs 6; seed 1; generate u = runiform(); list u"},
		{"scatter y id in 1/3, «facet(g→k)» into(drawn); use drawn; list", "1 1 2.5|2 3 -2.7"},
		{"histogram id, «xscale(range(»1 3)) bins(1) into(drawn); use drawn; list", "1 3 3"},
		{"sort -k; «line» id k, «nogaps» into(drawn); use drawn; list", "1 2.66667|2 4.33333"},
		{"capture regress x s; count if «_rc != 0»", "6"},

		{"replace x = 0 in 1; generate v = «real(x > 5)» «if x != 0»; list v", ".|0|0|.|0|1"},
		{"use shops.parquet; «let vars = age hours»; list «$vars» in 1", "34 48"},
		{`count; «scalar n = r(N)»; count if k == 1; generate v = «n»; generate w = "«$n»"; list v w in 1`, "6 6"},
		{"regress x k, «into(NAME→fit)»; use fit; list term coefficient", "k 4.16667|intercept -2.83333"},
		{"forvalues i = 1/2; count if id > $i, «into(NAME→counts, append)»; end; use counts; list", "5|4"},
		{"«by g→k: regress y→id x→{}, into(NAME→fits)»; use fits; list k coefficient", "1 2.66667|2 4.33333"},
		{"generate twin = id; regress y id twin; «capture scalar b = _b[x→twin]»; count if _rc != 0", "6"},
		{"«replace x→y = filldown(x→y)»; list y in 1/3", "2.5|2.5|-2.7"},
		{"generate a = «greatest(a→x, b→y)»; generate b = «max(x)»; list a b in 2/4", "1 9|2 9|7.126 9"},
		{"keep id k; «join t→rows on k, validate(m:m)»; count", "18"},
		{`generate a = «dateadd(date("1960-01-01"), n→id)»; generate b = «datediff(from→d, to→a)»; list a b in 2`, "1960-01-03 3"},
		{`generate t = «timestamp(s→{"31/12/2024 23:59"}, "%d/%m/%Y %H:%M")»; generate day = «date(t)»; list t day in 1`, "2024-12-31 23:59:00 2024-12-31"},
		{"«use FILE→{" + reasons + "}, reasons»; list q_reason day_reason_2 in 2/3", "Refused .|.z .b"},
		{"«use» t.csv; use shops.parquet; «run» prepare.td; count", "11"},
		{"use shops.parquet; list «inc*» in 1", "52000"},
	}
	if len(rows) != len(advice) {
		t.Fatalf("the tables have %d rows, of which %d are tested", len(rows), len(advice))
	}
	for i, row := range rows {
		t.Run(fmt.Sprint("row ", i+1), func(t *testing.T) { advice[i].check(t, startWithAwkwardRows(t), row) })
	}
}
