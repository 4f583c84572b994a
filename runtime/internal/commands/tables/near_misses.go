package tables

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// mostUnmatchedSearched bounds the unmatched rows of a side whose keys are looked into, and so the memory that it takes.
const mostUnmatchedSearched = 100_000

// A tidying removes one kind of difference between texts, as a function of the language does.
type tidying struct {
	difference, call string
	apply            func(string) string
}

// tidyings are in the order in which they are applied. NFKC changes more than NFC, and is advised only where that is not enough.
var tidyings = []tidying{
	{"Unicode form", `normalize(%s, "NFKC")`, norm.NFKC.String},
	{"Unicode form", "normalize(%s)", norm.NFC.String},
	{"spaces", "trim(%s)", func(s string) string { return strings.Trim(s, expr.Spaces) }},
	{"spaces", "itrim(%s)", trimInside},
	{"case", "lower(%s)", strings.ToLower},
}

func trimInside(s string) string {
	if !strings.Contains(s, "  ") {
		return s
	}
	inside := strings.Trim(s, " ")
	return strings.Replace(s, inside, strings.Join(strings.FieldsFunc(inside, func(r rune) bool { return r == ' ' }), " "), 1)
}

// spelledKey has the text of each key of a row.
type spelledKey []string

func (k spelledKey) tidied(by []tidying) string {
	var whole strings.Builder
	for _, part := range k {
		for _, t := range by {
			part = t.apply(part)
		}
		if len(k) == 1 {
			return part
		}
		whole.WriteString(part)
		whole.WriteByte(0)
	}
	return whole.String()
}

func (k spelledKey) cloned() spelledKey {
	clone := make(spelledKey, len(k))
	for i, part := range k {
		clone[i] = strings.Clone(part)
	}
	return clone
}

// nearMiss is the keys of the unmatched rows that are one when tidied, and one on the other side that is then the same.
type nearMiss struct {
	rows    []spelledKey
	partner spelledKey
}

// noteNearMisses says if rows are unmatched only for want of tidying their keys. It reads nothing unless a key is text and a row is unmatched.
func (j join) noteNearMisses(ctx context.Context, c *command.Call, unmatchedLeft, unmatchedRight int64) ([]string, error) {
	if c.Out.Quiet() || !slices.ContainsFunc(j.keys, func(key joinKey) bool { return key.left.Type == expr.Varchar }) {
		return nil, nil
	}
	for _, unmatched := range []int64{unmatchedLeft, unmatchedRight} {
		if unmatched > 0 {
			misses, err := j.findNearMisses(ctx, c)
			if mistake, isOurs := errors.AsType[*lang.Error](err); isOurs && mistake.Kind == lang.LimitExceeded {
				// The keys are tidied here, and a hint is no reason to take so many from a cluster.
				return nil, nil
			} else if err != nil {
				return nil, err
			} else if len(misses) > 0 {
				return []string{j.describeNearMisses(misses, unmatched)}, nil
			}
		}
		j = j.swapped()
	}
	return nil, nil
}

func (j join) swapped() join {
	j.left, j.right, j.keys = j.right, j.left, slices.Clone(j.keys)
	for i, key := range j.keys {
		j.keys[i].left, j.keys[i].right = key.right, key.left
	}
	return j
}

// findNearMisses looks among the left's unmatched rows, and gives what it finds in their order. Keys with a missing value are passed over.
func (j join) findNearMisses(ctx context.Context, c *command.Call) ([]*nearMiss, error) {
	var leftKeys, rightKeys, conditions []*expr.Expr
	for _, key := range j.keys {
		common := expr.RoughType(key.left, key.right)
		leftKeys, rightKeys = append(leftKeys, common.Of(key.left)), append(rightKeys, common.Of(key.right))
	}
	left, position := j.left.Project(plan.Unnamed(leftKeys...)...).Positioned()
	right, err := withFewRepeats(ctx, c, j.right.Project(plan.Unnamed(rightKeys...)...))
	if err != nil {
		return nil, err
	}
	for i := range j.keys {
		conditions = append(conditions, equal(left.Columns[i].Ref(), right.Columns[i].Ref()))
	}
	unmatched := left.Join(plan.AntiJoin, right, expr.All(conditions...)).Where(left.Columns.Complete()).SortDistinct(plan.Ascending(position)...)
	var misses []*nearMiss
	byTidied := map[string]*nearMiss{}
	err = eachKey(ctx, c, unmatched.Slice(0, mostUnmatchedSearched), func(key spelledKey, tidied string) {
		miss := byTidied[tidied]
		if miss == nil {
			miss = &nearMiss{}
			byTidied[strings.Clone(tidied)], misses = miss, append(misses, miss)
		}
		miss.rows = append(miss.rows, key.cloned())
	})
	if err != nil || misses == nil {
		return nil, err
	}
	err = eachKey(ctx, c, right.Where(right.Columns.Complete()), func(key spelledKey, tidied string) {
		// Groups may come in any order, so the least is taken.
		if miss := byTidied[tidied]; miss != nil && (miss.partner == nil || slices.Compare(key, miss.partner) < 0) {
			miss.partner = key.cloned()
		}
	})
	return slices.DeleteFunc(misses, func(miss *nearMiss) bool { return miss.partner == nil }), err
}

// withFewRepeats gives the distinct rows if the first ones mostly repeat. Else finding those would cost more than reading all.
func withFewRepeats(ctx context.Context, c *command.Call, keys plan.Relation) (plan.Relation, error) {
	const firstRows = 50_000
	distinct, err := c.Query.Count(ctx, keys.Slice(0, firstRows).Aggregate(keys.Columns))
	if distinct > firstRows/2 {
		return keys, err
	}
	return keys.Aggregate(keys.Columns), err
}

// eachKey hands over each row of a relation, which is valid only during the call.
func eachKey(ctx context.Context, c *command.Call, keys plan.Relation, each func(key spelledKey, tidied string)) error {
	key := make(spelledKey, len(keys.Columns))
	return c.Query.Stream(ctx, keys, func(batch *plan.Batch) error {
		for row := range batch.Rows {
			for i, column := range keys.Columns {
				key[i] = batch.Vectors[i].Text(row, column.Type)
			}
			each(key, key.tidied(tidyings))
		}
		return nil
	})
}

func (j join) describeNearMisses(misses []*nearMiss, unmatched int64) string {
	rows := 0
	differs := make([]bool, len(j.keys))
	for _, miss := range misses {
		rows += len(miss.rows)
		for _, key := range miss.rows {
			for i := range key {
				differs[i] = differs[i] || key[i] != miss.partner[i]
			}
		}
	}
	needed := neededFor(misses)
	var differences, steps []string
	for _, t := range slices.Backward(needed) {
		differences = append(differences, t.difference)
	}
	for i, key := range j.keys {
		name := lang.QuoteName(key.merged.Name)
		value := name
		for _, t := range needed {
			value = fmt.Sprintf(t.call, value)
		}
		if differs[i] && key.otherName != "" {
			steps = append(steps, "replace "+name+" = "+value+" (likewise "+lang.QuoteName(key.otherName)+")")
		} else if differs[i] {
			steps = append(steps, "replace "+name+" = "+value)
		}
	}
	differences = slices.Compact(differences)
	inWhat := differences[len(differences)-1]
	if others := differences[:len(differences)-1]; len(others) > 0 {
		inWhat = strings.Join(others, ", ") + " or " + inWhat
	}
	count := wording.Plural(rows, "unmatched row")
	if unmatched > mostUnmatchedSearched {
		count = "at least " + count
	}
	return fmt.Sprintf("In %s of %s, the key differs only in %s from one in %s, as %s does from %s. To match them, first write in both tables: %s",
		count, j.left.name, inWhat, j.right.name,
		misses[0].rows[0].shownBeside(misses[0].partner), misses[0].partner.shownBeside(misses[0].rows[0]), strings.Join(steps, ", and "))
}

// neededFor gives the fewest tidyings after which all the keys meet their partners.
func neededFor(misses []*nearMiss) []tidying {
	needed := tidyings
	for i := 0; i < len(needed); {
		fewer := slices.Delete(slices.Clone(needed), i, i+1)
		if slices.ContainsFunc(misses, func(miss *nearMiss) bool {
			partner := miss.partner.tidied(fewer)
			return slices.ContainsFunc(miss.rows, func(key spelledKey) bool { return key.tidied(fewer) != partner })
		}) {
			i++
		} else {
			needed = fewer
		}
	}
	return needed
}

// shownBeside quotes the first part that differs from another key's, with escapes if it could look the same.
func (k spelledKey) shownBeside(other spelledKey) string {
	at := 0
	for at < len(k)-1 && k[at] == other[at] {
		at++
	}
	if norm.NFKC.String(k[at]) == norm.NFKC.String(other[at]) {
		return strconv.QuoteToASCII(k[at])
	}
	return strconv.Quote(k[at])
}
