package assist_test

import "testing"

func TestCompletionFollowsTheSurveyPrefix(t *testing.T) {
	session := start(t)
	for code, want := range map[string]string{
		"sv":                              "[{svy command} {svyset command}]",
		"svy, su":                         "[{subpop( option}]",
		"svy, subpop(i":                   "[{id BIGINT}]",
		"capture svy, subpop(g): propor":  "[{proportion command}]",
		"svy linearized: mean x, ov":      "[{over( option}]",
		"svy, subpop(if g > 1): mean x i": "[{id BIGINT} {if keyword} {in keyword}]",
	} {
		if got := offered(t.Context(), session, code); got != want {
			t.Errorf("%q offers %s, want %s", code, got, want)
		}
	}
}
