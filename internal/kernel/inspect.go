package kernel

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/internal/kernel/jupyter"
	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/render"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

// inspectPatience bounds the count of a variable's missing values. JupyterLab's contextual help
// inspects at every keystroke, and cells wait behind it.
const inspectPatience = time.Second

// Inspect explains the name at the cursor, or else the function or the command around it.
func (k *Kernel) Inspect(ctx context.Context, code string, cursor int, _ bool) jupyter.Bundle {
	session, failure := k.session()
	if failure != nil {
		return nil
	}
	t, found := typingAt(session, code, cursor)
	if !found {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, inspectPatience)
	defer cancel()
	if page := t.explain(ctx); page != "" {
		return jupyter.Bundle{"text/plain": render.Text(result.Listing{Text: page})}
	}
	return nil
}

// throughName moves the cursor to the end of the name that it is in, and gives that name and its start.
func (t *typing) throughName() (name string, start int) {
	start, length := t.runStart(inName), len(t.after)-len(strings.TrimLeftFunc(t.after, inName))
	if quote := t.openQuote(); quote >= 0 && t.text[quote] == '`' {
		start, length = quote, strings.IndexByte(t.after, '`')+1
	} else if length == 0 && strings.HasSuffix(t.text, "`") {
		start = max(0, typing{text: t.text[:len(t.text)-1]}.openQuote())
	}
	t.text, t.after = t.text+t.after[:length], t.after[length:]
	return lang.NewParser(t.text[start:]).Next().Text, start
}

func (t typing) explain(ctx context.Context) string {
	name, start := t.throughName()
	state, before := t.session.State(), t.expect(t.text[:start])
	if strings.HasSuffix(t.text[:start], "$") || strings.HasSuffix(t.text[:start], "${") {
		if text, defined := runtime.Macros.Peek(state, name); defined {
			return fmt.Sprintf("$%s: macro\n%s", name, text)
		}
	}
	if offering(before.Slots, lang.OfferStatement) && name != "" {
		// The rest of the line may hold a subcommand.
		restOfLine, _, _ := strings.Cut(t.after, "\n")
		if command := t.session.Catalog().Find(name + " " + lang.NewParser(restOfLine).Next().Text); command != nil {
			name = command.Name
		}
		return t.commandPage(ctx, name)
	}
	inExpression := offering(before.Slots, lang.OfferExpression)
	if _, isFunction := expr.FindFunction(name); isFunction && inExpression && strings.HasPrefix(t.after, "(") {
		return t.help(ctx, name+"()")
	}
	if table, found := runtime.Tables.Peek(state, name); found && offering(before.Slots, lang.OfferTables, lang.OfferTablesAndPaths, lang.OfferSQL) {
		return fmt.Sprintf("%s: table, %s\n%s", lang.QuoteName(name), runtime.Shape(table.Relation), runtime.Listed(table.Columns.Names()))
	}
	if page := t.variablePage(ctx, name); page != "" {
		return page
	}
	if function, found := expr.FindFunction(enclosingCall(t.text)); found && inExpression {
		return t.help(ctx, function.Name()+"()")
	}
	if command := t.expect(t.text).Command; command != nil {
		return t.commandPage(ctx, command.Name)
	}
	return ""
}

// commandPage asks in capitals, which commands ignore, to pass over a variable of the same name.
func (t typing) commandPage(ctx context.Context, name string) string {
	return t.help(ctx, strings.ToUpper(name))
}

func (t typing) variablePage(ctx context.Context, name string) string {
	data := t.session.State().Data
	if data == nil {
		return ""
	}
	at := data.Columns.Index(name)
	if at < 0 {
		// As in i.region.
		if at = data.Columns.Index(name[strings.LastIndexByte(name, '.')+1:]); at < 0 {
			return ""
		}
	}
	column := data.Columns[at]
	if page := t.help(ctx, column.Name); page != "" {
		return page
	}
	name = lang.QuoteName(column.Name)
	return strings.TrimSpace(fmt.Sprintf("%s: variable, %s\nhelp %[1]s counts its missing values.\n%[3]s", name, column.Type, column.Label))
}

// help gives the page that the help command would show, or "".
func (t typing) help(ctx context.Context, topic string) string {
	if !strings.ContainsAny(topic, "\r\n") {
		for _, block := range t.session.Try(ctx, "help "+enclosed(topic, `"`)).Blocks {
			if page, isPage := block.(result.Listing); isPage {
				return page.Text
			}
		}
	}
	return ""
}

// enclosingCall gives the word before the innermost bracket that is open at the end of text.
func enclosingCall(text string) string {
	for depth, at := 0, len(text)-1; at >= 0; at-- {
		switch text[at] {
		case ')':
			depth++
		case '(':
			if depth--; depth < 0 {
				before := strings.TrimRightFunc(text[:at], unicode.IsSpace)
				return before[len(strings.TrimRightFunc(before, lang.ContinuesName)):]
			}
		}
	}
	return ""
}
