package display

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbersStayWholeAndNoTextIsLost(t *testing.T) {
	word := rapid.SampledFrom([]string{"שכר", "دخل", "دخل؛", "USD", "(USD)", "kg", "against", "(", ")", "=", "12", "٣", "[שנה]"})
	words := rapid.SliceOfN(word, 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.SampledFrom([]string{"-3.5", "−1,200", "+7%", "2024-03-10", "-1e-09", "-.5", "[-3, 4]"}).Draw(t, "number")
		line := strings.Join(slices.Concat(words.Draw(t, "before"), []string{number}, words.Draw(t, "after")), " ")
		all, whole := "", false
		for _, phrase := range Phrases(line) {
			for _, run := range phrase.Runs() {
				all += run.Text
				whole = whole || !run.RightToLeft && strings.Contains(run.Text, number)
			}
		}
		if all != line || !whole {
			t.Fatalf("%+q is shown as %+q", line, Ordered(line))
		}
	})
}
