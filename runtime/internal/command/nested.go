package command

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// statementsInBlock is how many nested statements share one narrowing of the data.
const statementsInBlock = 64

// RunNested runs statements that add, change or rename variables as part of this command, under its by prefix unless they
// have their own. Of their output only warnings are kept. With an error it gives the position of the statement that failed.
//
// A block of them sees only the variables that it names, and those whose value labels it names.
// Each would else copy the list of all, and one for each variable take n² time.
func (s *Script) RunNested(ctx context.Context, texts []string) (failed int, err error) {
	taken := map[string]bool{}
	for _, column := range s.call.State.Data.Columns {
		taken[column.Name] = true
	}
	for failed < len(texts) {
		done, err := s.runBlock(ctx, texts[failed:min(len(texts), failed+statementsInBlock)], taken, true)
		if failed += done; err != nil {
			// Among all variables it fails for the true reason, and with the right hint.
			if _, err = s.runBlock(ctx, texts[failed:failed+1], taken, false); err != nil {
				return failed, err
			}
			failed++
		}
	}
	return len(texts) - 1, s.call.Data.Set(ctx, s.call.State.Data.Relation)
}

// runBlock keeps the work of the statements before the first that fails, and counts them. It keeps taken to the names of all variables.
func (s *Script) runBlock(ctx context.Context, texts []string, taken map[string]bool, narrowly bool) (done int, err error) {
	outer := s.call
	var block []*Invocation
	for _, text := range texts {
		nested, err := s.Catalog.parseNested(text, outer.invocation)
		if err != nil {
			return 0, err
		}
		block, narrowly = append(block, nested), narrowly && !nested.namesByPlace()
	}
	all, seen := outer.State.Data.Columns, s.named(texts)
	var narrowed expr.Schema
	var places []int
	for i := range all {
		if column := &all[i]; !narrowly || seen[column.Name] || column.Values != nil && seen[column.Values.Name] {
			narrowed, places = append(narrowed, *column), append(places, i)
			delete(taken, column.Name)
		}
	}
	changed := narrowed
	defer func() {
		for _, column := range changed {
			taken[column.Name] = true
		}
	}()
	start, data := outer.State.State, *outer.State.Data
	data.Columns = narrowed
	outer.State.Data = &data
	for ; done < len(block) && err == nil; done++ {
		if err = s.runOne(ctx, block[done], taken); err != nil && done == 0 {
			outer.State.State = start
			return 0, err
		}
	}
	made := outer.State.Data.Columns
	all = slices.Concat(all, made[len(places):])
	for i, place := range places {
		all[place] = made[i]
	}
	whole := *outer.Data
	whole.postponed = !plan.IsLong(outer.State.Data.Node)
	if failure := whole.Set(ctx, outer.State.Data.Select(all)); failure != nil {
		outer.State.State = start
		return 0, failure
	}
	if changed = made; err != nil {
		return done - 1, err
	}
	return done, nil
}

// runOne changes nothing if it fails, as it does when a variable takes a name that is hidden.
func (s *Script) runOne(ctx context.Context, nested *Invocation, hidden map[string]bool) error {
	outer, before := s.call, s.call.State.State
	inner := outer.environment.newCall(nested, outer.State, outer.Engines, s.File)
	inner.Data.postponed, inner.Out.quiet = true, true
	err := cmp.Or(ctx.Err(), nested.run(ctx, inner))
	if err == nil && slices.ContainsFunc(outer.State.Data.Columns, func(column expr.Column) bool { return hidden[column.Name] }) {
		err = lang.Errorf(lang.TargetExists, "a variable of that name already exists")
	}
	if err != nil {
		outer.State.State = before
		return err
	}
	outer.Out.Show(warningsOf(inner.Out.blocks)...)
	outer.Out.overflow += inner.Out.overflow
	return nil
}

// named gives all that could be the name of a variable or of value labels in some statements or in the by prefix, and those that are declared.
func (s *Script) named(texts []string) map[string]bool {
	names := map[string]bool{}
	for _, text := range texts {
		for token, err := lang.Scan(text, 0); err == nil && token.Kind != lang.End; token, err = lang.Scan(text, token.Span.End) {
			// L.x names x.
			for name, more := token.Text, true; more; _, name, more = strings.Cut(name, ".") {
				names[name] = true
			}
		}
	}
	for _, item := range slices.Concat(s.call.invocation.by, s.call.invocation.byOrder) {
		names[item.Name.Text] = true
	}
	for _, key := range s.call.State.Data.DeclaredColumns() {
		names[key.Name] = true
	}
	return names
}

// namesByPlace reports whether the statement has a pattern or a range, which stands for variables that it does not name.
func (i *Invocation) namesByPlace() bool {
	return i.hasRanges || slices.ContainsFunc(slices.Concat(i.by, i.byOrder), syntax.VarItem.IsRange)
}
