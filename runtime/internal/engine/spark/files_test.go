//go:build spark

package spark_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// inBucket gives a folder's path here, and its address on the cluster, which we cannot open.
func inBucket(t *testing.T) (path, address string) {
	must(t, os.RemoveAll(serverPath("unseen/"+t.Name())))
	return serverPath("unseen/" + t.Name()), "s3://bucket/" + t.Name()
}

func TestFilesThatOnlyTheClusterSees(t *testing.T) {
	s := commandtest.New(t)
	path, address := inBucket(t)
	// Spark reads a file of so many rows in more than one part.
	claims(s, "claims.parquet", 700_000)
	s.Must(`label variable cost "What was paid"`, "generate year = year(seen)", "generate month = month(seen)", "store all")
	for month := 1; month <= 11; month++ {
		s.Must("use all", fmt.Sprint("keep if month == ", month), "drop month", fmt.Sprintf(`save "%s/claims/month=%d/part.parquet"`, path, month))
	}
	s.Must("use all", fmt.Sprintf(`save "%s/one.parquet"`, path), "sql select 0.5 as id, timestamp_ns '2024-01-02 03:04:05.000000006' as t into other", fmt.Sprintf(`save "%s/other.parquet"`, path))
	for name, script := range map[string]string{
		"/claims/":                 "keep if month >= 2 & cost > 1560\nlist",
		"/claims":                  "list in 250000/250003",
		"/claims/month=1?/*":       "by month: tabstat id, stats(count sum)",
		"/**/month=3/part.parquet": "head",
		"/one.parquet":             "describe",
		"/one.*":                   "keep if mod(id, 7) == 3\nhead",
		"/on?.parquet":             "keep if mod(id, 100000) == 3\nhead",
		"/o*.parquet":              "tail 2",
	} {
		same(t, s, `"`+path+name+`"`, `"`+address+name+`"`+onSpark, script)
	}
	s.Must(`use "` + address + `/claims"` + onSpark)
	// Neither a filter on the folders' values nor a look at the first rows reads other folders, so it does not matter that one is gone.
	must(t, os.RemoveAll(path+"/claims/month=11"))
	s.Must("count if month < 11", "keep if cost > 9", "head")
	requireWords(t, s.Fails("count").Message, "source is gone", "month=11")
	s.Must(`use "` + address + `/one.parquet"` + onSpark)
	claims(commandtest.Another(t), path+"/one.parquet", 10)
	requireWords(t, s.Fails("count").Message, "one.parquet has changed")
	must(t, os.Mkdir(path+"/claims/_delta_log", 0o755))
	requireWords(t, s.Fails(`use "`+address+`/claims"`+onSpark).Message, "Delta")
	requireWords(t, s.Fails(`use "`+address+`/none"`+onSpark).Message, "sees no file")
	requireWords(t, s.Fails(`use "`+address+`/a.csv"`+onSpark).Message, "only Parquet")
}

func TestSaveKeepsOrderAndLabels(t *testing.T) {
	s := commandtest.New(t)
	path, address := inBucket(t)
	claims(s, "claims.parquet", 200_000)
	const steps = "gsort -cost\nlabel variable cost \"Paid, in €\"\nlabel define p 1 \"first\"\nlabel values patient p\nformat cost %9.1f\ntsset id"
	looks := func() string { return printed(s, "describe", "label list", "list in 150000/150003") }
	s.Must("use claims.parquet", steps, "save here.parquet", "use here.parquet, declared")
	want := looks()
	for there, here := range map[string]string{address + "/out/": path + "/out", "deep/out.parquet": "deep/out.parquet"} {
		s.Must("use claims.parquet"+onSpark, "keep in 1/3", fmt.Sprintf("save %q", there), "undo", steps)
		requireWords(t, s.Fails(fmt.Sprintf("save %q", there)).Message, "already exists")
		requireWords(t, printed(s, fmt.Sprintf("save %q, replace", there)), "200,000 rows")
		if s.Must(fmt.Sprintf("use %q, declared", here)); looks() != want {
			t.Errorf("%s gives %s, not %s", there, looks(), want)
		}
	}
	requireWords(t, s.Fails(`use "`+address+`/out"`+onSpark, `save "`+address+`/out/", replace`).Message, "read from it")
	must(t, os.WriteFile("deep/notes.txt", nil, 0o600))
	requireWords(t, s.Fails(`save "deep/", replace`).Message, "notes.txt")
}

func TestSavingOverTheSourceKeepsTheDataAndUndo(t *testing.T) {
	t.Chdir(t.TempDir())
	s := commandtest.Unmanaged(t)
	claims(s, "claims.parquet", 50)
	s.Must("use claims.parquet"+onSpark, "sort cost", "keep in 1/20", "save claims.parquet, replace", "use claims.parquet"+onSpark, "keep in 1/5", "save claims.parquet, replace")
	for _, want := range []int64{5, 20, 20, 50} {
		if got := s.Rows("summarize cost")[0][1]; got != want {
			t.Errorf("there are %v rows, not %d", got, want)
		}
		s.Must("undo")
	}
	must(t, s.Close())
	if left, _ := filepath.Glob(".*"); left != nil {
		t.Errorf("%v is left", left)
	}
}

// PySpark makes the tables, and reads what we wrote.
func TestTheCatalogue(t *testing.T) {
	s := commandtest.New(t)
	pyspark := func(code string) string {
		output, err := exec.CommandContext(t.Context(), filepath.Join(os.Getenv("JAVA_HOME"), "../../bin/python"), "-c",
			"import os\nfrom pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\n"+code).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	s.Must("sql select 1 as a, 2 as \"A\", timestamp '2024-01-02 03:04:05' as t into t", "save t.parquet", "use t.parquet"+onSpark, "drop A", `label variable a "one"`, "save ours.parquet")
	requireWords(t, pyspark(`
spark.sql("drop database if exists sales cascade")
spark.sql("create database sales")
rows = spark.sql("""select 9 - id as id, id % 2 as part, cast(id / 4 as decimal(5, 2)) as cost, timestamp '2024-03-01 10:00:00Z' as at,
    if(id = 1, 'A', 'a') collate utf8_lcase as letter, named_struct('k', id) as pair from range(4)""").coalesce(1)
rows.write.partitionBy("part").saveAsTable("sales.claims")
spark.sql("create view sales.dear as select id, cost from sales.claims where cost > 0")
print(spark.read.parquet(os.path.abspath("ours.parquet")).collect())`), "Row(a=1, t=datetime.datetime(2024, 1, 2, 3, 4, 5))")
	for script, want := range map[string]string{
		"use Sales.Claims, table lazy engine=spark\nlist id cost part":                                                           "[[9 0.00 0] [7 0.50 0] [8 0.25 1] [6 0.75 1]]",
		"use sales.claims, table lazy engine=spark\ncount if letter == \"a\" & hour(at) == 10":                                   "[[3]]",
		"use sales.dear, table lazy engine=spark\ngenerate n = _n\nlist":                                                         "[[6 0.75 1] [7 0.50 2] [8 0.25 3]]",
		"use sales.dear, table lazy engine=spark into(d)\nuse sales.claims, table lazy engine=spark\njoin d on id\nlist id pair": `[[7 {"k":2}] [8 {"k":1}] [6 {"k":3}]]`,
	} {
		if got := fmt.Sprint(s.Rows(script)); got != want {
			t.Errorf("%s gives %s, not %s", script, got, want)
		}
	}
	if failure := s.Fails("use sales.none, table lazy engine=spark"); failure.Type != "UnknownTable" {
		t.Errorf("got %v", failure)
	}
}
