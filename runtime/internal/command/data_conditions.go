package command

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// conditionWords puts a condition into English, with labels for its variables and their codes.
type conditionWords struct {
	variables expr.Schema
	// named gathers those that it has spoken of.
	named expr.Schema
}

// outcome is what a condition comes to in the rows that are described. Those that keep drops are false or missing.
type outcome struct{ is, orMissing bool }

// comparisons has the words for when each is true, and for when it is false.
var comparisons = map[string][2]string{
	"==": {"", "not "}, "!=": {"not ", ""},
	"<": {"below ", "at least "}, ">=": {"at least ", "below "},
	">": {"above ", "at most "}, "<=": {"at most ", "above "},
}

func (o outcome) either(whenTrue, whenFalse string) string {
	if o.is {
		return whenTrue
	}
	return whenFalse
}

// condition brackets several clauses when they stand among others.
func (w *conditionWords) condition(node syntax.Node, o outcome, amongOthers bool) string {
	switch node := node.(type) {
	case *syntax.Unary:
		if node.Operator == "!" {
			return w.condition(node.Operand, outcome{!o.is, o.orMissing}, amongOthers)
		}
	case *syntax.Binary:
		if _, compares := comparisons[node.Operator]; compares {
			return w.comparison(node, o)
		}
		conjunction := ", or "
		if (node.Operator == "&") == o.is {
			conjunction = ", and "
		}
		words := strings.Join(w.clauses(node, node.Operator, o), conjunction)
		if amongOthers {
			return "(" + words + ")"
		}
		return words
	case *syntax.Call:
		if words := w.test(node, o); words != "" {
			return words
		}
	}
	return w.predicate(node, o.either("true", "false"), o)
}

func (w *conditionWords) clauses(node syntax.Node, operator string, o outcome) []string {
	if both, isBinary := node.(*syntax.Binary); isBinary && both.Operator == operator {
		return append(w.clauses(both.Left, operator, o), w.clauses(both.Right, operator, o)...)
	}
	return []string{w.condition(node, o, true)}
}

func (w *conditionWords) comparison(node *syntax.Binary, o outcome) string {
	subject, other, operator := node.Left, node.Right, node.Operator
	if isLiteral(subject) {
		subject, other, operator = other, subject, strings.NewReplacer("<", ">", ">", "<").Replace(operator)
	}
	if null, isNull := other.(*syntax.NullLiteral); isNull && (null.Dot || operator == "==" || operator == "!=") {
		return w.value(subject) + " is " + outcome{is: o.is == (operator == "==" || operator == ">=")}.either("missing", "not missing")
	}
	words := comparisons[operator]
	return w.predicate(subject, o.either(words[0], words[1])+w.code(subject, other), o, other)
}

// test gives the words for the functions that have some.
func (w *conditionWords) test(call *syntax.Call, o outcome) string {
	args, words := call.Args, []string(nil)
	switch strings.ToLower(call.Function.Text) {
	case "e":
		if w.value(call) == "e(sample)" {
			return o.either("in", "not in") + " the estimation sample"
		}
	case "missing", "mi":
		for _, arg := range args {
			words = append(words, w.value(arg))
		}
		if len(args) > 1 && !o.is {
			return "none of " + strings.Join(words, ", ") + " is missing"
		}
		return strings.Join(words, " or ") + o.either(" is missing", " is not missing")
	case "inrange":
		if !slices.ContainsFunc(args, isNull) {
			return w.predicate(args[0], o.either("from ", "outside ")+w.value(args[1])+" to "+w.value(args[2]), o, args[1:]...)
		}
	case "inlist":
		for _, arg := range args[1:] {
			words = append(words, w.code(args[0], arg))
		}
		if !slices.ContainsFunc(args, isNull) {
			return w.predicate(args[0], o.either("", "not ")+strings.Join(words, " or "), o, args[1:]...)
		}
	}
	return ""
}

// predicate says what a subject is, in comparison with others that may be missing too.
func (w *conditionWords) predicate(subject syntax.Node, what string, o outcome, others ...syntax.Node) string {
	switch {
	case !o.orMissing:
		return w.value(subject) + " is " + what
	case slices.ContainsFunc(others, func(other syntax.Node) bool { return !isLiteral(other) }):
		return w.value(subject) + " is " + what + " or a value is missing"
	}
	return w.value(subject) + " is missing or " + what
}

func isNull(node syntax.Node) bool {
	_, isNull := node.(*syntax.NullLiteral)
	return isNull
}

func isLiteral(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.NumberLiteral, *syntax.StringLiteral, *syntax.NullLiteral:
		return true
	case *syntax.Unary:
		return isLiteral(node.Operand)
	}
	return false
}

func (w *conditionWords) variable(node syntax.Node) (variable expr.Column, found bool) {
	name, isName := node.(*syntax.Identifier)
	if !isName || !w.variables.Has(name.Name) {
		return variable, false
	}
	if variable = w.variables[w.variables.Index(name.Name)]; !w.named.Has(name.Name) {
		w.named = append(w.named, variable)
	}
	return variable, true
}

// code writes a value that a variable is compared with, by its label if it has one.
func (w *conditionWords) code(subject, value syntax.Node) string {
	if text, isText := value.(*syntax.StringLiteral); isText {
		return cmp.Or(text.Value, "empty")
	}
	typed := w.value(value)
	code, err := strconv.ParseInt(typed, 10, 64)
	if variable, found := w.variable(subject); found && err == nil && variable.Values != nil {
		return cmp.Or(variable.Values.Texts[code], typed)
	}
	return typed
}

// value writes an expression as a formula.
func (w *conditionWords) value(node syntax.Node) string {
	operand := func(node syntax.Node) string {
		if _, isBinary := node.(*syntax.Binary); isBinary {
			return "(" + w.value(node) + ")"
		}
		return w.value(node)
	}
	switch node := node.(type) {
	case *syntax.Identifier:
		variable, _ := w.variable(node)
		return cmp.Or(variable.Label, map[string]string{"_n": "the row's number", "_N": "the number of rows"}[node.Name], node.Name)
	case *syntax.NumberLiteral:
		return node.Digits
	case *syntax.StringLiteral:
		return `"` + node.Value + `"`
	case *syntax.Subscript:
		return node.Typed
	case *syntax.Coefficient:
		return node.Of + "[" + node.Term.Text + "]"
	case *syntax.Unary:
		return node.Operator + operand(node.Operand)
	case *syntax.Binary:
		return operand(node.Left) + " " + node.Operator + " " + operand(node.Right)
	case *syntax.Call:
		var args []string
		for _, arg := range node.Args {
			if name, isName := arg.(*syntax.Identifier); isName && (node.Function.Text == "e" || node.Function.Text == "r") {
				return node.Function.Text + "(" + name.Name + ")"
			}
			args = append(args, w.value(arg))
		}
		return node.Function.Text + "(" + strings.Join(args, ", ") + ")"
	}
	return "null"
}
