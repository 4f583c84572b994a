package past

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// What passes these limits is folded in the picture.
const (
	mostStages = 20
	mostItems  = 12
	mostSides  = 8
)

func counted(text string, rows int64) string {
	count := wording.Grouped(rows)
	if rows == unknown {
		count = "unknown"
	}
	if text == "" {
		return "n = " + count
	}
	return text + " (n = " + count + ")"
}

func (l line) card() figure.Card { return figure.Card{Heading: []string{counted(l.text, l.rows)}} }

// diagramOf puts lines into boxes. Those of rows that went and came have the two headings.
func diagramOf(lines []line, excluded, added string) (flow figure.Flow) {
	var sides []figure.Side
	for len(lines) > 0 {
		first, run := lines[0], 1
		for run < len(lines) && first.sharesBoxWith(lines[run]) {
			run++
		}
		switch {
		case first.kind == tableLine:
			sides = append(sides, figure.Side{Card: tableCard(lines[:run], excluded, added), Way: figure.Along})
		case first.kind == stageLine:
			flow.Stages, sides = append(flow.Stages, figure.Stage{Card: first.card(), Sides: foldedSides(sides)}), nil
		case first.kind == armLine:
			flow.Arms = append(flow.Arms, first.card())
		case first.drops():
			sides = append(sides, figure.Side{Card: movesCard(lines[:run], excluded), Way: figure.Out})
		default:
			sides = append(sides, figure.Side{Card: movesCard(lines[:run], added), Way: figure.In})
		}
		lines = lines[run:]
	}
	flow.Stages = folded(flow.Stages, mostStages, func(more int) figure.Stage {
		return figure.Stage{Card: figure.Card{Heading: []string{wording.Plural(more, "more stage") + ", not drawn"}}}
	})
	return flow
}

func (l line) drops() bool { return l.kind == string(state.Dropped) }
func (l line) adds() bool  { return l.kind == string(state.Added) || l.kind == string(state.Repeated) }

func (l line) sharesBoxWith(next line) bool {
	if l.kind == tableLine {
		return next.table != "" && next.kind != tableLine
	}
	return next.table == "" && (l.drops() && next.drops() || l.adds() && next.adds())
}

// folded keeps both ends of a list that is too long, and has one element stand for the middle.
func folded[T any](all []T, most int, middle func(more int) T) []T {
	if len(all) <= most {
		return all
	}
	head, tail := all[:most/2], all[len(all)-(most-1)/2:]
	return slices.Concat(head, []T{middle(len(all) - len(head) - len(tail))}, tail)
}

func foldedSides(sides []figure.Side) []figure.Side {
	return folded(sides, mostSides, func(more int) figure.Side {
		return figure.Side{Card: figure.Card{Heading: []string{fmt.Sprint(wording.Grouped(more), " more boxes, not drawn")}}, Way: figure.Along}
	})
}

func total(lines []line) (rows int64) {
	for _, l := range lines {
		rows = sum(rows, l.rows)
	}
	return rows
}

func movesCard(moves []line, heading string) figure.Card {
	card := figure.Card{Heading: []string{counted(heading, total(moves))}}
	if len(moves) == 1 {
		card.Heading = append(card.Heading, moves[0].text)
		return card
	}
	if len(moves) > mostItems {
		others := moves[mostItems-1:]
		moves = append(slices.Clone(moves[:mostItems-1]), line{text: wording.Plural(len(others), "other step"), rows: total(others)})
	}
	for _, move := range moves {
		card.Items = append(card.Items, counted(move.text, move.rows))
	}
	return card
}

func tableCard(lines []line, excluded, added string) figure.Card {
	card := lines[0].card()
	for _, l := range lines[1:] {
		if l.drops() {
			l.text = excluded + ": " + l.text
		} else if l.adds() {
			l.text = added + ": " + l.text
		}
		card.Items = append(card.Items, counted(l.text, l.rows))
	}
	card.Items = folded(card.Items, mostItems, func(more int) string { return wording.Plural(more, "more step") })
	return card
}

// altOf reads the boxes out, from top to bottom.
func altOf(flow figure.Flow) string {
	read := func(card figure.Card) string {
		if card.Items == nil {
			return strings.Join(card.Heading, ": ")
		}
		return card.Heading[0] + ": " + strings.Join(card.Items, "; ")
	}
	sentences := []string{"Flow diagram of the sample"}
	for _, stage := range flow.Stages {
		for _, side := range stage.Sides {
			sentences = append(sentences, read(side.Card))
		}
		sentences = append(sentences, read(stage.Card))
	}
	if flow.Arms != nil {
		split := figure.Card{Heading: []string{"Split into"}}
		for _, arm := range flow.Arms {
			split.Items = append(split.Items, read(arm))
		}
		sentences = append(sentences, read(split))
	}
	return strings.Join(sentences, ". ") + "."
}
