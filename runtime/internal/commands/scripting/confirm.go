package scripting

import (
	"context"
	"os"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var confirmCommand = command.Command{
	Name: "confirm", Purpose: command.Reads, Reach: command.Looks, ReturnCode: 7,
	Summary:  "Check that variables or a file exist",
	Manual:   "It fails if they do not, which capture turns into _rc. With new they must not exist, and with numeric or string the variables must be of that kind, or _rc is 7.",
	Examples: []string{"confirm numeric variable age income", "capture confirm variable total\nif _rc != 0 {\n  generate total = income * 12\n}", "confirm file shops.parquet"},
	Declare: func(g *syntax.Grammar) command.Run {
		claim := syntax.Required(g, syntax.Form[confirmation]{
			Usage: "[new|numeric|string] variable VARS|file FILE", Offer: syntax.OfferVariables, Choices: []string{"new", "numeric", "string", "variable", "file"}, Parse: parseConfirmation,
		}, "what must hold")
		return func(_ context.Context, c *command.Call) error {
			if claim.Value.file.Text != "" {
				return confirmFile(c, claim.Value.file)
			}
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			return claim.Value.ofVariables(data.Columns)
		}
	},
}

// confirmation claims one of three things: a file, names that are free, or variables that may need a domain.
type confirmation struct {
	file      syntax.Text
	free      []syntax.Text
	variables syntax.VarList
	domain    expr.Domain
}

func parseConfirmation(p *syntax.Parser) (claim confirmation) {
	if p.Accept("file") {
		return confirmation{file: syntax.Path.Parse(p)}
	}
	isNew := p.Accept("new")
	if !isNew && p.Accept("numeric") {
		claim.domain = expr.Numeric
	} else if !isNew && p.Accept("string") {
		claim.domain = expr.Text
	}
	if !p.Accept("var") {
		p.Expect("variable")
	}
	if isNew {
		return confirmation{free: syntax.List(syntax.Variable.Parse)(p)}
	}
	claim.variables = p.VarList()
	return claim
}

func (claim confirmation) ofVariables(all expr.Schema) error {
	columns, err := all.Resolve(claim.variables)
	if err != nil {
		return err
	}
	for _, column := range columns {
		if domain := column.Type.Domain(); claim.domain != "" && domain != claim.domain {
			return lang.Errorf(lang.ExecutionError, "%s is %s, and not %s", lang.QuoteName(column.Name), domain, claim.domain)
		}
	}
	return all.RequireNew(claim.free...)
}

func confirmFile(c *command.Call, name syntax.Text) error {
	path, err := c.Files.Path(name.Text)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return lang.Errorf(lang.FileError, "there is no file %s", name.Text).At(name.Span)
	}
	return nil
}
