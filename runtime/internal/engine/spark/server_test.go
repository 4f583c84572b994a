//go:build spark

package spark_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// These tests run beside the server of environment/with-spark.sh, which nothing else may use meanwhile.

const onSpark = ", lazy engine=spark"

func serverPath(name string) string { return filepath.Join(os.Getenv("TABDAT_SPARK_FOLDER"), name) }

func getList[T any](t *testing.T, url string) (list []T) {
	t.Helper()
	response, err := http.Get(url)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	must(t, json.NewDecoder(response.Body).Decode(&list))
	return list
}

func application(t *testing.T) (root, id string) {
	address, err := os.ReadFile(serverPath("ui"))
	must(t, err)
	root = strings.TrimSpace(string(address)) + "/api/v1/applications"
	return root, getList[struct{ ID string }](t, root)[0].ID
}

// account reads the server's own account of its work.
func account[T any](t *testing.T, path string) []T {
	root, id := application(t)
	return getList[T](t, root+"/"+id+"/"+path)
}

// eventually waits, since the server keeps its account a moment behind its work.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

type query struct {
	ID            int
	Status        string
	SuccessJobIDs []int
}

func queries(t *testing.T) []query {
	return account[query](t, "sql?details=false&planDescription=false&length=100000")
}

// jobsOf counts the queries of some work for which the executors ran any task.
func jobsOf(t *testing.T, work func()) (jobs int) {
	newest := func() (id int) {
		eventually(t, "the server is idle", func() bool {
			time.Sleep(150 * time.Millisecond)
			all := queries(t)
			if len(all) > 0 {
				id = all[len(all)-1].ID
			}
			return len(all) == 0 || all[len(all)-1].Status != "RUNNING"
		})
		return id
	}
	before := newest()
	work()
	newest()
	for _, q := range queries(t) {
		if q.ID > before && len(q.SuccessJobIDs) > 0 {
			jobs++
		}
	}
	return jobs
}

// cachedTables leaves out checkpoints, which Spark frees in its own time.
func cachedTables(t *testing.T) (count int) {
	for _, kept := range account[struct{ Name string }](t, "storage/rdd") {
		if strings.HasPrefix(kept.Name, "In-memory table") {
			count++
		}
	}
	return count
}

// claims writes a file of so many rows, in several row groups if they are many.
func claims(s commandtest.Session, path string, rows int) {
	s.Must(fmt.Sprintf("sql select i as id, (hash(i) %% %d)::INT as patient, date '2019-01-01' + (hash(i, 1) %% 1500)::INT as seen, 'r' || hash(i, 2) %% 4 as region, "+
		"hash(i, 3) %% 100000 / 64 as cost from range(%d) t(i) into made", rows/5, rows), fmt.Sprintf("save %q, replace", path))
}

// same runs a script on a file eagerly and then on Spark, where the data must stay.
func same(t *testing.T, s commandtest.Session, here, there string, lines ...string) {
	t.Helper()
	want := fmt.Sprint(s.Rows(append([]string{"seed 1", "use " + here}, lines...)...))
	if got := fmt.Sprint(s.Rows(append([]string{"seed 1", "use " + there}, lines...)...)); got != want {
		t.Errorf("%q gives\n%s, not\n%s", lines, got, want)
	}
	if mode := commandtest.ModeOf(s.Session); mode != "spark" {
		t.Errorf("after %q the data are %s", lines, mode)
	}
}
