package secrets

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestHide(t *testing.T) {
	for text, want := range map[string]string{
		`use "postgres://me:pw@host/db", table(t)`:               `use "postgres://me:***@host/db", table(t)`,
		`use postgres://me:123@host:5432/db, table(t)`:           `use postgres://me:***@host:5432/db, table(t)`,
		`use "postgres://me:p@s/s#w?d@host/db"`:                  `use "postgres://me:***@host/db"`,
		`use "postgres://me:12/ab@host/db"`:                      `use "postgres://me:***@host/db"`,
		`use "postgres://me@corp:pw@host/db"`:                    `use "postgres://me@corp:***@host/db"`,
		`use postgres://me:two words@host/db`:                    `use postgres://me:***@host/db`,
		`use "postgres://me:a"b@host/db"`:                        `use "postgres://me:***@host/db"`,
		`use "postgres://me:cut`:                                 `use "postgres://me:***`,
		`use "postgres:/me:pw@host/db"`:                          `use "postgres:/me:***@host/db"`,
		`use postgresql:///db?user=me&password=a?b#c, table(t)`:  `use postgresql:///db?user=me&password=***, table(t)`,
		`use "host=h password='a b' dbname=d"`:                   `use "host=h password=*** dbname=d"`,
		`https://TOKEN@host:8080/a.csv`:                          `https://***@host:8080/a.csv`,
		`"https://h/a?X-Amz-Expires=60&X-Amz-Signature=0f&v=1"`:  `"https://h/a?X-Amz-Expires=60&X-Amz-Signature=***&v=1"`,
		`https://h/a?format=csv&x=0123456789abcdef0123456789 is`: `https://h/a?format=csv&x=*** is`,
		`https://h/a?0123456789abcdef0123456789`:                 `https://h/a?***`,
		`append https://a:b@h/x https://c:d@h/y`:                 `append https://a:***@h/x https://c:***@h/y`,
		`a s3://id:pw@b/k and https://h/?sig=1`:                  `a s3://id:***@b/k and https://h/?sig=***`,
	} {
		if got := Hide(text); got != want || Hide(got) != got || In(got) == nil {
			t.Errorf("%s gave %s, and then %s", text, got, Hide(got))
		}
	}
}

func TestOtherTextStays(t *testing.T) {
	for _, text := range []string{
		`use "postgres://me@host:5432/db?sslmode=require", query(select a @> b)`, `postgres://host:5432/db?user=me@corp`,
		`https://host:8080/npm/data@1/a.csv?format=csv&year=2020`, `cannot read https://host: mail me@host`, `http://[::1]:80/a@b`,
		`use "s3://bucket/day=1/at=10:30/a?.csv"`, `use C:/data/a.csv`, `keep if password=="x" & host=="y"`, `generate password=1`,
	} {
		if got := Hide(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestAnyPasswordIsHidden(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`Z[Z1 @:/?#&=,'$%()]{0,12}Z`).Draw(t, "password")
		quote := rapid.SampledFrom([]string{"", `"`}).Draw(t, "quote")
		text := "use " + quote + "postgres://me:" + password + "@host/db" + quote + ", table(t)"
		hidden := Hide(text)
		if strings.Contains(hidden, "Z") || hidden[In(text).Moved(len(text)-8):] != "table(t)" {
			t.Errorf("%s gave %s", text, hidden)
		}
	})
}

func TestBare(t *testing.T) {
	for name, want := range map[string]string{
		"https://me:pw@host/a.csv?token=1#top": "https://host/a.csv", "https://TOKEN@host:8080/a@1.csv": "https://host:8080/a@1.csv",
		"postgres://me:a/b?c@host/db?sslmode=require": "postgres://host/db", "postgres://me:cut": "postgres://***", "postgres://me@host/db": "postgres://host/db",
		"s3://bucket/a?.csv": "s3://bucket/a?.csv", "s3://id:pw@bucket/a.csv?X-Amz-Signature=1": "s3://bucket/a.csv", "data/a?.csv": "data/a?.csv",
	} {
		if got := Bare(name); got != want {
			t.Errorf("%s gave %s", name, got)
		}
	}
}
