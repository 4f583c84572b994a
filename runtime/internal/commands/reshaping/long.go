package reshaping

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var longCommand = command.Command{
	Name:    "reshape long",
	Summary: "Turn variables such as inc_2020 and inc_2021 into rows",
	Manual: "A stub takes the variables named stub_SUFFIX, and those named with the stub and a number, as inc1980, where there is no inc_1980. " +
		"Each row becomes one row for each suffix, in the order of the variables. Other variables that are not in i() are dropped, with a warning. " +
		"A text variable without any value takes the type of its stub's others.",
	Examples: []string{"rename (age hours) (v_age v_hours)\nreshape long v, i(id name) j(measure)"},
	Declare: func(g *syntax.Grammar) command.Run {
		stubs, identifiers := syntax.Required(g, syntax.NewNames.As("STUBS"), "the common starts of the variables' names"), declareIdentifiers(g)
		j := syntax.RequiredOption(g, "j", syntax.NewName, "the new variable for the suffixes")
		numeric, text := g.Flag("numeric", "make j a number"), g.Flag("string", "make j text, as by default")
		g.Check(func() error {
			if *numeric && *text {
				return lang.Errorf(lang.SyntaxError, "give numeric or string, not both")
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			kept, err := data.Columns.Resolve(identifiers.Value)
			if err == nil {
				err = data.Columns.RequireNew(j.Value)
			}
			if err == nil {
				err = kept.RequireNew(append([]syntax.Text{j.Value}, stubs.Value...)...)
			}
			if err != nil {
				return err
			}
			found, err := gather(data.Columns.Without(kept), stubs.Value)
			if err != nil {
				return err
			}
			suffixes, err := found.suffixValues(j.Value, *numeric)
			if err != nil {
				return err
			}
			long, err := found.stack(ctx, c, kept, suffixes, j.Value.Text)
			if err == nil {
				err = c.Data.Regroup(ctx, long, data.Passage, command.NamesInWords("One row for each ", append(slices.Clone(kept), long.Columns[long.Columns.Index(j.Value.Text)])))
			}
			if err != nil {
				return err
			}
			c.Out.Notef("Reshaped to %s; %s is %s.", wording.Shape(c.State.Data.Relation), j.Value.Text, wording.Listed(found.suffixes))
			warnOfDropped(c, found.others)
			return nil
		}
	},
}

// gathered is the wide form's columns, by stub and suffix.
type gathered struct {
	stubs    []syntax.Text
	suffixes []string
	columns  []map[string]expr.Column
	others   expr.Schema
}

var (
	numberSuffix = regexp.MustCompile(`^[0-9]+$`)
	anyNumber    = regexp.MustCompile(expr.NumberPattern)
)

// suffixAfter gives what follows a stub in a name, or "" when the name is not the stub's.
func suffixAfter(stub, name string, columns expr.Schema) string {
	rest, starts := strings.CutPrefix(name, stub)
	switch suffix, parted := strings.CutPrefix(rest, "_"); {
	case !starts:
		return ""
	case parted:
		return suffix
	case strings.HasSuffix(stub, "_") || numberSuffix.MatchString(rest) && columns.Index(stub+"_"+rest) < 0:
		return rest
	}
	return ""
}

func gather(columns expr.Schema, stubs []syntax.Text) (gathered, error) {
	found, seen := gathered{stubs: stubs}, map[string]bool{}
	var taken expr.Schema
	for _, stub := range stubs {
		bySuffix := map[string]expr.Column{}
		for _, column := range columns {
			// inc_net_2020 belongs to the stub inc_net, if that is one, and not to inc.
			suffix := suffixAfter(stub.Text, column.Name, columns)
			if suffix == "" || slices.ContainsFunc(stubs, func(other syntax.Text) bool {
				return len(other.Text) > len(stub.Text) && suffixAfter(other.Text, column.Name, columns) != ""
			}) {
				continue
			}
			if bySuffix[suffix], taken = column, append(taken, column); !seen[suffix] {
				seen[suffix], found.suffixes = true, append(found.suffixes, suffix)
			}
		}
		if len(bySuffix) == 0 {
			return found, lang.Errorf(lang.UnknownVariable, "no variable is named %[1]s_SUFFIX, or %[1]s and a number", stub.Text).At(stub.Span)
		}
		found.columns = append(found.columns, bySuffix)
	}
	if len(stubs)*len(found.suffixes) > MaxReshapeColumns {
		return found, lang.Errorf(lang.LimitExceeded, "reshape gathers at most %s", wording.Plural(MaxReshapeColumns, "variable"))
	}
	found.others = columns.Without(taken)
	return found, nil
}

func (found gathered) suffixValues(j syntax.Text, numeric bool) ([]*expr.Expr, error) {
	values, spelled := make([]*expr.Expr, len(found.suffixes)), map[string]string{}
	for i, suffix := range found.suffixes {
		if values[i] = expr.String(suffix); !numeric {
			continue
		}
		number, err := strconv.ParseFloat(suffix, 64)
		if !anyNumber.MatchString(suffix) || err != nil {
			return nil, lang.Errorf(lang.TypeMismatch, "the suffix %s is not a number", suffix).At(j.Span).Hintf("leave out numeric, or rename that variable")
		}
		if values[i] = expr.Real(number); numberSuffix.MatchString(strings.TrimLeft(suffix, "+-")) && len(suffix) <= expr.MaxDigits {
			values[i] = expr.ExactNumber(suffix)
		}
		digits := result.Text(values[i].Value)
		if other, twice := spelled[digits]; twice {
			return nil, lang.Errorf(lang.ExecutionError, "the suffixes %s and %s are the same number", other, suffix).At(j.Span)
		}
		spelled[digits] = suffix
	}
	common, _ := expr.CommonType(values...)
	for i, value := range values {
		if values[i] = common.Of(value); value.ChangesAs(common.Held) != nil {
			return nil, lang.Errorf(lang.TypeMismatch, "the suffix %s would be rounded beside the others", found.suffixes[i]).At(j.Span).Hintf("leave out numeric")
		}
	}
	return values, nil
}

// stack gives each row once for each suffix.
func (found gathered) stack(ctx context.Context, c *command.Call, kept expr.Schema, suffixes []*expr.Expr, j string) (plan.Relation, error) {
	columns, turns := expr.Schema{suffixes[0].Column(j)}, [][]*expr.Expr{suffixes}
	for i, stub := range found.stubs {
		sources := make([]command.Source, len(suffixes))
		var absent []string
		for at, suffix := range found.suffixes {
			if column, exists := found.columns[i][suffix]; exists {
				sources[at] = command.Source{Column: &column, Place: lang.QuoteName(column.Name), Rows: &c.State.Data.Relation}
			} else {
				absent = append(absent, suffix)
			}
		}
		column, values, err := c.Check.Stack(ctx, stub, sources...)
		if err != nil {
			return plan.Relation{}, err
		}
		if absent != nil {
			c.Out.Warnf("%s has no variable for %s, and is missing there.", stub.Text, wording.Listed(absent))
		}
		columns, turns = append(columns, column), append(turns, values)
	}
	return c.State.Data.Select(kept).Repeat(columns, turns), nil
}
