package syntax

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
)

// Offer says what completion should propose.
type Offer int

// The things that completion can propose.
const (
	OfferNothing Offer = iota
	OfferVariables
	// OfferExpression is variables and functions.
	OfferExpression
	OfferTables
	OfferPaths
	OfferTablesAndPaths
	// OfferChoices is the slot's Choices.
	OfferChoices
	// OfferTopics is the commands and functions that help knows.
	OfferTopics
	// OfferStatement is a whole command, from the slot's start.
	OfferStatement
	// OfferSQL is tables and variables.
	OfferSQL
	OfferScalars
	OfferPrograms
)

// Form is a kind of value that an argument or an option may take.
type Form[T any] struct {
	// Usage stands for the value in a syntax line.
	Usage   string
	Offer   Offer
	Choices []string
	Parse   func(*Parser) T
	// MayBeKeyword is set when the value can start with a word such as if, which would else show that it was left out.
	MayBeKeyword bool
}

// As gives the form another name in syntax lines.
func (f Form[T]) As(usage string) Form[T] {
	f.Usage = usage
	return f
}

// Offering gives the form another kind of completion.
func (f Form[T]) Offering(offer Offer) Form[T] {
	f.Offer = offer
	return f
}

// The forms that many commands share.
var (
	Variables  = Form[VarList]{Usage: "VARS", Offer: OfferVariables, Parse: (*Parser).VarList}
	Variable   = Form[Text]{Usage: "VAR", Offer: OfferVariables, Parse: (*Parser).variable}
	NewName    = Form[Text]{Usage: "NAME", Parse: (*Parser).NewName}
	NewNames   = Form[[]Text]{Usage: "NAMES", Parse: List((*Parser).NewName)}
	TableName  = Form[Text]{Usage: "TABLE", Offer: OfferTables, Parse: func(p *Parser) Text { return p.Name("a table's name") }}
	Expression = Form[Node]{Usage: "EXPR", Offer: OfferExpression, Parse: (*Parser).Expression}
	// Path is quoted, or runs to a space or a comma; as an option's value it may hold both.
	Path = Form[Text]{Usage: "FILE", Offer: OfferPaths, Parse: (*Parser).path}
	// TableOrPath is a named table, or else a file.
	TableOrPath = Path.As("TABLE").Offering(OfferTablesAndPaths)
	// Phrase is free text, with or without quotes.
	Phrase = Form[Text]{Usage: "TEXT", Parse: (*Parser).Phrase}
	// Raw is the rest of the statement, as typed.
	Raw       = Form[Text]{Usage: "TEXT", Parse: (*Parser).Rest}
	AnyNumber = Form[float64]{Usage: "NUMBER", Parse: (*Parser).Float}
)

func (p *Parser) variable() Text {
	if p.Peek().Kind == lang.String {
		return p.Word("a variable")
	}
	return p.variableName()
}

func (p *Parser) path() Text {
	var path Text
	if p.inBrackets {
		path = p.Phrase()
	} else {
		path = p.Word("a file's name")
	}
	if path.Text == "" {
		p.Failf(path.Span, "expected a file's name")
	}
	return path
}

// List makes a reader of one or more items, which ends at a boundary or a closing bracket.
func List[T any](item func(*Parser) T) func(*Parser) []T {
	return func(p *Parser) []T {
		var items []T
		for {
			items = append(items, item(p))
			if p.inBrackets {
				p.Accept(",")
			}
			if p.AtBoundary() || p.Sees(")") {
				return items
			}
		}
	}
}

// Whole is the form of a whole number from low to high.
func Whole(low, high int64) Form[int64] {
	return Form[int64]{Usage: "N", Parse: func(p *Parser) int64 {
		start := p.Offset()
		value := p.Int()
		if value < low {
			p.Failf(p.From(start), "expected a whole number of at least %d, but found %d", low, value)
		} else if value > high {
			p.Fail(lang.Errorf(lang.LimitExceeded, "%d is above the limit of %d", value, high).At(p.From(start)))
		}
		return value
	}}
}

// Choice is the form of one of several lower-case words, typed in any case.
func Choice(choices ...string) Form[string] {
	return Form[string]{Usage: strings.Join(choices, "|"), Offer: OfferChoices, Choices: choices, Parse: func(p *Parser) string {
		wanted := "one of " + strings.Join(choices, ", ")
		word := p.Word(wanted)
		choice := strings.ToLower(word.Text)
		if !slices.Contains(choices, choice) {
			p.Fail(lang.Errorf(lang.SyntaxError, "expected %s, but found %s", wanted, word.Text).At(word.Span).Suggest(choice, choices))
		}
		return choice
	}}
}

// ChoiceOr is a Choice that also takes other spellings, which it does not offer. Each maps to its choice.
func ChoiceOr(spellings map[string]string, choices ...string) Form[string] {
	form := Choice(choices...)
	parseChoice := form.Parse
	form.Parse = func(p *Parser) string {
		for spelling, choice := range spellings {
			if p.Accept(spelling) {
				return choice
			}
		}
		return parseChoice(p)
	}
	return form
}
