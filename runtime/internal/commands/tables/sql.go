package tables

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/files"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var sqlCommand = command.Command{
	Name: "sql", Purpose: command.Unknown, Reach: command.Looks,
	Summary: "Run a read-only query in DuckDB's SQL",
	Manual: `The query sees the data as active, and every named table. Between triple quotes (""") it may run over several lines. ` +
		"Functions that do more than read, such as checkpoint(), are refused, and no extension is loaded." + "\n\n" +
		"With into, the result becomes a named table and the active data, in the order that the query gives. " +
		"SQL ignores case, so variables whose names differ only by case must be renamed before a query can name them.",
	Examples: []string{
		"sql select region, count(*) as shops from active group by region order by region",
		"sql \"\"\"\nselect name, income from active\norder by income desc nulls last, id limit 3\n\"\"\" into top",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.SQL, "one query, and the name for its result")
		return func(ctx context.Context, c *command.Call) error {
			tables, err := visibleTables(c, typed.Value)
			if err != nil {
				return err
			}
			query := engine.Query{SQL: files.QueryText(ctx, c, typed.Value), Tables: tables, Zone: c.State.Settings.Zone}
			if typed.Value.Into.Text == "" {
				return explain(c, showQuery(ctx, c, query), typed.Value)
			}
			stored, err := c.Engines.StoreQuery(ctx, query)
			if err != nil {
				return explain(c, err, typed.Value)
			}
			noteFiles(ctx, c, typed.Value)
			table, err := c.Data.NameTable(ctx, typed.Value.Into, state.Dataset{Relation: stored, Source: "sql", Passage: querying(c, typed.Value, stored)})
			if err != nil {
				return err
			}
			return c.Data.Activate(ctx, *table)
		}
	},
}

// visibleTables gives the tables that the query mentions. Setting up a table costs time, and makes history depend on it.
func visibleTables(c *command.Call, query syntax.Query) (map[string]plan.Relation, error) {
	mentions, tables := map[string]bool{}, map[string]plan.Relation{}
	for _, word := range query.Words() {
		mentions[strings.ToLower(word)] = true
	}
	if mentions[activeName] && c.State.Data != nil {
		data, _ := c.Data.Active()
		if err := data.Columns.RequireAny(); err != nil {
			return nil, err
		}
		tables[activeName] = data.Relation
	}
	for _, name := range state.Tables.Names(c.State) {
		if mentions[strings.ToLower(name)] {
			table, _ := state.Tables.Get(c.State, name)
			tables[name] = table.Relation
		}
	}
	for _, names := range append(columnNames(tables), slices.Sorted(maps.Keys(tables))) {
		for _, twin := range engine.CaseTwins(names) {
			if mentions[strings.ToLower(names[twin])] {
				return nil, lang.Errorf(lang.ExecutionError, "SQL cannot tell %s from a name that differs only by case", names[twin]).
					At(query.SQL.Span).Hintf("rename one of them first")
			}
		}
	}
	return tables, nil
}

// noteFiles takes each text that names files, as in from 'a.csv', for an input.
func noteFiles(ctx context.Context, c *command.Call, query syntax.Query) {
	for _, word := range slices.Compact(slices.Sorted(slices.Values(query.Words()))) {
		if filepath.Ext(word) != "" {
			files.NoteInput(ctx, c, word)
		}
	}
}

func columnNames(tables map[string]plan.Relation) (names [][]string) {
	for _, table := range tables {
		names = append(names, table.Columns.Names())
	}
	return names
}

func showQuery(ctx context.Context, c *command.Call, query engine.Query) error {
	columns, rows, err := c.Engines.Preview(ctx, query, c.Out.RowLimit()+1)
	if err != nil {
		return err
	}
	shown := columns[:min(len(columns), c.Out.ColumnLimit())]
	table := &result.Table{Columns: tabular.DataColumns(shown)}
	for _, row := range rows[:min(int64(len(rows)), c.Out.RowLimit())] {
		table.Rows = append(table.Rows, row[:len(shown)])
	}
	if len(rows) > len(table.Rows) {
		table.Truncated, table.Notes = true, []string{"More rows follow; " + tabular.MoreRowsAdvice + ", and into NAME keeps them all."}
	}
	tabular.NoteCutColumns(table, len(columns)-len(shown))
	c.Out.Show(table)
	return nil
}

var absentTable = regexp.MustCompile(`^Table with name "?(.+?)"? does not exist`)

// explain keeps the engine's reason, but for a missing table, where it would suggest its own catalog's names.
func explain(c *command.Call, err error, query syntax.Query) error {
	mistake, isOurs := errors.AsType[*lang.Error](err)
	if !isOurs {
		return err
	}
	if match := absentTable.FindStringSubmatch(mistake.Message); match != nil && strings.EqualFold(match[1], activeName) {
		_, err = c.Data.Active()
	} else if match != nil {
		_, err = c.Data.Table(syntax.Text{Text: match[1], Span: query.SQL.Span})
	} else {
		err = mistake.At(query.SQL.Span)
	}
	return cmp.Or[error](err, mistake)
}
