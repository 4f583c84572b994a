package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/neighbours"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// placeSyntax is "coord(LAT LON) [knn(K)]" or "weights(FILE) id(VAR) [contiguity(queen|rook) binary]".
type placeSyntax struct {
	coordinates *syntax.Arg[[]syntax.Text]
	nearest     *syntax.Arg[int64]
	file, id    *syntax.Arg[syntax.Text]
	contiguity  *syntax.Arg[string]
	binary      *bool
}

const neighboursManual = "Each row is a place. Its neighbours are the nearest in plain Euclidean distance, so latitudes and longitudes far from the equator should be projected first; " +
	"or they come from a file, whose ids are those of id(). A shapefile has them in the field of that name. Each place's weights add up to 1."

var coordinatesForm = syntax.Form[[]syntax.Text]{Usage: "LAT LON", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) []syntax.Text {
	first := syntax.Variable.Parse(p)
	p.Accept(",")
	return []syntax.Text{first, syntax.Variable.Parse(p)}
}}

func declarePlaces(g *syntax.Grammar) placeSyntax {
	s := placeSyntax{
		coordinates: syntax.Option(g, "coord", coordinatesForm, "each place's two coordinates"),
		nearest:     syntax.Option(g, "knn", syntax.Whole(1, 1000), "how many of the nearest places are its neighbours; 5 by default"),
		file:        syntax.Option(g, "weights", syntax.Path, "a .gal or .gwt file of neighbours, or a .shp file of their borders"),
		id:          syntax.Option(g, "id", syntax.Variable, "the variable that has the file's ids"),
		contiguity:  syntax.Option(g, "contiguity", syntax.Choice("queen", "rook"), "whether shapes that share a point are neighbours, the default, or only those that share a side"),
		binary:      g.Flag("binary", "give all of a place's neighbours in a .gwt file the same weight"),
	}
	g.Check(func() error {
		switch extension := strings.ToLower(filepath.Ext(s.file.Value.Text)); {
		case s.coordinates.Given == s.file.Given:
			return lang.Errorf(lang.SyntaxError, "the neighbours come from one of coord() and weights()").Hintf("write coord(LAT LON), or weights(FILE) id(VAR)")
		case s.file.Given != s.id.Given:
			return lang.Errorf(lang.SyntaxError, "weights() and id() go together").At(cmp.Or(s.file.Span, s.id.Span))
		case s.nearest.Given && s.file.Given:
			return lang.Errorf(lang.SyntaxError, "knn() goes with coord()").At(s.nearest.Span)
		case s.file.Given && !slices.Contains([]string{".gal", ".gwt", ".shp"}, extension):
			return lang.Errorf(lang.SyntaxError, "neighbours are read from a .gal, .gwt or .shp file, and %s is none of these", s.file.Value.Text).At(s.file.Span)
		case s.contiguity.Given && !s.file.Given:
			return lang.Errorf(lang.SyntaxError, "contiguity() goes with weights()").At(s.contiguity.Span)
		}
		return nil
	})
	return s
}

// placing is a rule that gives any rows their neighbours.
type placing struct {
	// variables are the two coordinates, or else the id.
	variables []syntax.Text
	nearest   int
	file      string
	links     *neighbours.Links
}

func (s placeSyntax) read(ctx context.Context, c *command.Call) (*placing, error) {
	if s.coordinates.Given {
		return &placing{variables: s.coordinates.Value, nearest: int(s.nearest.Or(5))}, nil
	}
	name := s.file.Value.Text
	path, err := c.Files.Path(name)
	if err != nil {
		return nil, err
	}
	links, err := neighbours.Read(ctx, path, neighbours.Options{IDField: s.id.Value.Text, Rook: s.contiguity.Value == "rook", Binary: *s.binary, MostLinks: stats.MaxLinks})
	if fault, found := errors.AsType[*formats.Error](err); found && fault.Limit {
		return nil, lang.Errorf(lang.LimitExceeded, "cannot read %s: %w", name, fault).At(s.file.Span)
	} else if found {
		return nil, lang.Errorf(lang.FileError, "cannot read %s: %w", name, fault).At(s.file.Span).Hintf("%s", fault.Hint)
	} else if err != nil {
		return nil, err
	}
	c.Files.NoteRead(name, []string{path}, func(context.Context) []string { return []string{path} })
	if table := []string{links.Table}; links.Table != "" {
		c.Files.NoteRead(filepath.Join(filepath.Dir(name), filepath.Base(links.Table)), table, func(context.Context) []string { return table })
		c.State.NoteFoundBeside()
	}
	if s.contiguity.Given && links.Table == "" {
		c.Out.Warnf("%s says who the neighbours are, so contiguity() changes nothing.", name)
	}
	if links.Unequal {
		c.Out.Warnf("The third column of %s is taken as the weights. If it holds distances, as GeoDa writes, add the option binary.", name)
	}
	return &placing{variables: []syntax.Text{s.id.Value}, file: name, links: links}, nil
}

// add gives the positions of its variables.
func (p *placing) add(s *selection) (positions []int) {
	if p.links != nil {
		id := s.column(p.variables[0])
		if s.err == nil {
			s.fail(requireCategories(id, p.variables[0].Span))
		}
		if s.err != nil {
			return nil
		}
		return []int{s.apart(id, plan.NewLevels(id.Held())).Variable}
	}
	for _, name := range p.variables {
		positions = append(positions, s.measured(name).Parts[0].Variable)
	}
	return positions
}

// neighbours gives those among the rows of a selection, and some notes on them.
func (p *placing) neighbours(ctx context.Context, s *selection, positions []int, terms int) (w *stats.Neighbours, notes []string, err error) {
	if s.err != nil {
		return nil, nil, s.err
	} else if err := s.requireRows(ctx, min(stats.MostPlaces(terms), stats.MaxLinks/max(p.nearest, 1))); err != nil {
		return nil, nil, err
	}
	columns := make([][]float64, len(positions))
	if err := s.stream()(ctx, func(chunk [][]float64) error {
		for i, position := range positions {
			columns[i] = append(columns[i], chunk[position]...)
		}
		return nil
	}); err != nil {
		return nil, nil, err
	}
	if p.links != nil {
		return p.listed(s.variables[positions[0]], columns[0])
	}
	switch rows := len(columns[0]); {
	case rows <= p.nearest:
		return nil, nil, lang.Errorf(lang.ExecutionError, "too few rows: each place needs %d others as its neighbours, and there are %s", p.nearest, wording.Plural(rows, "place"))
	case number(floats.Dot(columns[0], columns[0])+floats.Dot(columns[1], columns[1])) == nil:
		return nil, nil, lang.Errorf(lang.ExecutionError, "a coordinate is NaN, an infinity or a number too large to square").At(p.variables[0].Span)
	}
	if w, err = stats.Nearest(ctx, columns[0], columns[1], p.nearest); err != nil {
		return nil, nil, err
	}
	notes = []string{fmt.Sprintf("Neighbours: the %d nearest by %s and %s.", p.nearest, p.variables[0].Text, p.variables[1].Text)}
	if w.Tied > 0 {
		notes = append(notes, fmt.Sprintf("For %s, others were just as near, and the earlier rows were taken.", wording.Plural(w.Tied, "place")))
	}
	return w, notes, nil
}

// listed takes the code of each row's id.
func (p *placing) listed(id *variable, codes []float64) (*stats.Neighbours, []string, error) {
	find, unlisted := p.links.Finder(id.Type.Domain() == expr.Numeric), 0
	placeOf, rowOf := make([]int, len(codes)), slices.Repeat([]int{-1}, len(p.links.IDs))
	for row, code := range codes {
		value := result.Text(id.levels.Value(int(code)))
		place, found := find(value)
		switch placeOf[row] = place; {
		case int(code) != row || found && rowOf[place] >= 0:
			return nil, nil, lang.Errorf(lang.ExecutionError, "each row must be a place of its own, but %s is %s in several", lang.QuoteName(id.Name), value).At(p.variables[0].Span).
				Hintf("choose one row for each place with if, or collapse the others")
		case found:
			rowOf[place] = row
		case unlisted == p.links.Unlisted:
			return nil, nil, lang.Errorf(lang.ExecutionError, "%s has no place whose id is %s", p.file, value).At(p.variables[0].Span).
				Hintf("its ids are such as %s", wording.Listed(p.links.IDs[:min(3, len(p.links.IDs))]))
		default:
			placeOf[row], unlisted = -1, unlisted+1
		}
	}
	w := stats.NewNeighbours(len(codes), func(row int, link func(int, float64)) {
		for i := 0; placeOf[row] >= 0 && i < len(p.links.Of[placeOf[row]]); i++ {
			if other := p.links.Of[placeOf[row]][i]; rowOf[other.Place] >= 0 {
				link(rowOf[other.Place], other.Weight)
			}
		}
	})
	notes := []string{"Neighbours: from " + p.file + "."}
	if absent := len(p.links.IDs) + p.links.Unlisted - len(codes); absent > 0 {
		notes = append(notes, fmt.Sprintf("Not among these rows, and so nobody's neighbour: %s of the file.", wording.Plural(absent, "place")))
	}
	if islands := w.Islands(); islands > 0 {
		notes = append(notes, fmt.Sprintf("Without a neighbour, and so with a lag of 0: %s.", wording.Plural(islands, "place")))
	}
	return w, notes, nil
}
