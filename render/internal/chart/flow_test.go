package chart

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func TestAFlowIsTidyAndKeepsItsCounts(t *testing.T) {
	const count = "(n = 12,345)"
	rapid.Check(t, func(t *rapid.T) {
		counts := 0
		text := rapid.Custom(func(t *rapid.T) string {
			return strings.Repeat(rapid.SampledFrom([]string{"Lost ", "W", "to follow-up "}).Draw(t, "word"), rapid.SampledFrom([]int{1, 3, 45}).Draw(t, "times")) + " " + count
		})
		card := func() figure.Card {
			c := figure.Card{Heading: []string{text.Draw(t, "heading")}, Items: rapid.SliceOfN(text, 0, 2).Draw(t, "items")}
			counts += 1 + len(c.Items)
			return c
		}
		flow := figure.Flow{Stages: []figure.Stage{{Card: card()}}}
		for range rapid.IntRange(0, 2).Draw(t, "stages") {
			stage := figure.Stage{Card: card()}
			for _, way := range rapid.SliceOfN(rapid.IntRange(0, 2), 0, 2).Draw(t, "ways") {
				stage.Sides = append(stage.Sides, figure.Side{Card: card(), Way: figure.Way(way)})
			}
			flow.Stages = append(flow.Stages, stage)
		}
		for range rapid.SampledFrom([]int{0, 1, 2, 7}).Draw(t, "arms") {
			flow.Arms = append(flow.Arms, card())
		}
		side := rapid.SampledFrom([]int{0, 100, 1500})
		s := sceneOf(t, &result.Chart{Title: "Participants", Notes: []string{"A note."}, Marks: flow, Width: side.Draw(t, "width"), Height: side.Draw(t, "height")})
		checkTidy(t, s)
		if drawn := strings.Count(strings.Join(s.texts(), "\n"), count); drawn != counts {
			t.Fatalf("%d of %d counts are drawn whole", drawn, counts)
		}
	})
}
