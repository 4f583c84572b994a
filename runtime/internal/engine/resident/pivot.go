package resident

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// pivot is extremes of one value, each over the rows in which one key has some constant, as reshaping to wide asks for.
type pivot struct {
	value, key *expr.Expr
	constants  []*expr.Expr
	places     []int
}

func pivotsAmong(statistics []*expr.Expr) (pivots []*pivot) {
	bySpelling := map[string]*pivot{}
	for place, statistic := range statistics {
		if statistic.Op != expr.Min && statistic.Op != expr.Max || statistic.Args[0].Op != expr.If {
			continue
		}
		choice := statistic.Args[0].Args
		if choice[0].Op != expr.Equal || choice[2].Op != expr.Const || choice[2].Value != nil {
			continue
		}
		key, constant := choice[0].Args[0], choice[0].Args[1]
		if constant.Op != expr.Const || constant.Value == nil || key.Type != constant.Type || !(input{}).suffices([]*expr.Expr{constant}) {
			continue
		}
		p := bySpelling[spelling(choice[1], key)]
		if p == nil {
			p = &pivot{value: choice[1], key: key}
			bySpelling[spelling(choice[1], key)], pivots = p, append(pivots, p)
		}
		p.constants, p.places = append(p.constants, constant), append(p.places, place)
	}
	return those(pivots, func(p *pivot) bool { return len(p.places) > 1 })
}

// spread fills in the results of the pivots that have at most one row for each group and constant. That row's
// value is the extreme, so one pass finds them all, where each would else test every row.
func (x *evaluation) spread(in input, groups columns.Groups, statistics []*expr.Expr, results []columns.Column) error {
	for _, p := range pivotsAmong(statistics) {
		if err := x.spend(4 * groups.Count * len(p.places)); err != nil {
			return err
		}
		args, err := x.compute(in, []*expr.Expr{p.value, p.key})
		if err != nil {
			return err
		}
		levels, codes := columns.NewGrouper(plan.LayoutOf(p.key.Type)), make([]int32, len(p.constants))
		for i, constant := range (input{Frame: columns.Frame{Rows: 1}}).reader(p.constants)(0, 1) {
			levels.Meet(codes[i:i+1], []*plan.Vector{constant})
		}
		cells, err := x.Cells(groups, args[0], args[1], levels, len(codes))
		if err != nil {
			return err
		}
		for i := 0; cells != nil && i < len(codes); i++ {
			results[p.places[i]] = columns.NewPicker(cells[codes[i]]).Pick(args[0])
		}
	}
	return nil
}
