package scripting

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var helpCommand = command.Command{
	Name: "help", Purpose: command.Reads, Reach: command.Looks,
	Summary: "Explain a command, a function, a variable, a scalar or a program",
	Manual: "Alone, lists the commands. help functions lists the functions, and a name followed by () asks for the function of that name. " +
		"help commands gives a table of the commands with their syntax, and help effects one that says whether each reads, writes, plots or controls the session.",
	Examples: []string{"help", "help generate", "help functions", "help effects", "help count()", "help income"},
	Declare: func(g *syntax.Grammar) command.Run {
		topic := syntax.Optional(g, topicForm, "what to explain")
		return func(ctx context.Context, c *command.Call) error {
			if !topic.Given {
				c.Out.Show(result.Listing{Text: commandList(c.Script.Catalog, state.Programs.Names(c.State))})
				return nil
			}
			pages := explain(c.Script.Catalog, topic.Value)
			if data := c.State.Data; data != nil && data.Columns.Index(topic.Value.Text) >= 0 {
				page, err := variablePage(ctx, c, data.Relation, data.Columns[data.Columns.Index(topic.Value.Text)])
				if err != nil {
					return err
				}
				pages = slices.Insert(pages, 0, page)
			}
			if scalar, defined := state.Scalars.Peek(c.State, topic.Value.Text); defined {
				pages = append(pages, fmt.Sprintf("%s: scalar, %s\n%s", topic.Value.Text, scalar.Constant.Declared(), scalar.Text()))
			}
			if table := commandTable(c.Script.Catalog, strings.ToLower(topic.Value.Text)); pages == nil && table != nil {
				c.Out.Show(table)
				return nil
			} else if pages == nil {
				err := lang.Errorf(lang.SyntaxError, "there is no help on %s", topic.Value.Text).At(topic.Span)
				if advice := c.Script.Catalog.Advice(topic.Value.Text); advice != "" {
					return err.Hintf("%s", advice)
				}
				return err.Hintf("help alone lists the commands").SuggestKeyword(topic.Value.Text, c.Script.Catalog.Names())
			}
			c.Out.Show(result.Listing{Text: strings.Join(pages, "\n\n")})
			return nil
		}
	},
}

var topicForm = syntax.Form[syntax.Text]{Usage: "TOPIC", Offer: syntax.OfferTopics, Parse: (*syntax.Parser).Phrase, MayBeKeyword: true}

var prefixPages = map[string]string{
	"by": "by VARS: COMMAND\n\n" + wrap("Runs the command within each group of rows that agree on VARS. The data need not be sorted, and their order stays. "+
		"In by g (t): the rows of a group are taken in the order of t by lag, lead, cumsum, rowid and in. bysort is the same as by.", ""),
	"quietly": "quietly COMMAND\n\nRuns the command, or a block in braces, and shows only its warnings and errors.",
}

func surveyPage(catalog *command.Catalog) string {
	return "svy [, subpop(CONDITION)]: COMMAND\n\n" + wrap("Runs the command with the weights of the design that svyset declared, and with linearized standard errors. "+
		"subpop() chooses a part of the population, by a condition or by a variable that is not 0. "+
		"The rows that it leaves out stay in the design, as do those left out by if or for missing values.", "") +
		"\n\n" + wrap("It goes with "+strings.Join(catalog.Surveying(), ", ")+".", "")
}

func explain(catalog *command.Catalog, topic syntax.Text) (pages []string) {
	name, onlyFunction := strings.CutSuffix(strings.Join(strings.Fields(strings.ToLower(topic.Text)), " "), "()")
	if name == "functions" {
		return []string{functionList()}
	}
	if page := prefixPages[strings.TrimSuffix(name, "sort")]; page != "" {
		return []string{page}
	}
	if name == syntax.SurveyWord && catalog.Find(name) == nil {
		return []string{surveyPage(catalog)}
	}
	if command := catalog.Find(name); command != nil && !onlyFunction {
		pages = append(pages, commandPage(command))
	}
	for _, second := range catalog.Subcommands(name) {
		if command := catalog.Find(name + " " + second); command != nil {
			pages = append(pages, commandPage(command))
		}
	}
	if function, found := expr.FindFunction(name); found {
		pages = append(pages, functionPage(function))
	}
	return pages
}

func variablePage(ctx context.Context, c *command.Call, data plan.Relation, column expr.Column) (string, error) {
	counts, err := c.Query.Counts(ctx, data, expr.RowCount(), expr.Statistic(expr.Count, column.Ref()))
	page := fmt.Sprintf("%s: variable, %s\n", lang.QuoteName(column.Name), column.Type)
	if column.Label != "" {
		page += "Label: " + column.Label + "\n"
	}
	if column.Values != nil {
		page += "Value labels: " + column.Values.Name + "\n"
	}
	return page + fmt.Sprintf("Missing: %s of %s", wording.Grouped(counts[0]-counts[1]), wording.Plural(counts[0], "row")), err
}
