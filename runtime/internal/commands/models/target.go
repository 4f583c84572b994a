package models

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// predictedStatistic is an option of predict that says what to give.
type predictedStatistic struct {
	spellings, help string
	// kinds lists the predictions that it goes with, and follows names some models that have those. It is nil for xb and its error.
	kinds   []stats.PredictionKind
	follows string
}

var (
	kindsOfMean        = []stats.PredictionKind{stats.Mean, stats.Probability, stats.ExpectedCount, stats.LatentMean, stats.ExpectedChange}
	xbStatistic        = &predictedStatistic{spellings: "xb", help: "the linear prediction"}
	stdpStatistic      = &predictedStatistic{spellings: "stdp", help: "the standard error of the linear prediction"}
	residualsStatistic = &predictedStatistic{"residuals|residual|resid|res|r", "the outcome less its predicted mean", append(slices.Clip(kindsOfMean), stats.Quantile), "a model of a mean"}
	spatialStatistic   = &predictedStatistic{"spatial_lag|rform", "the mean with all that spills over from other places, after spregress", kindsOfMean, "a spatial model that has rho"}
	posteriorStatistic = &predictedStatistic{"posterior_predictive", "the mean of new outcomes, one for each of the draws of bayes:", kindsOfMean, "bayes:"}

	predictedStatistics = []*predictedStatistic{
		xbStatistic, stdpStatistic, residualsStatistic,
		{"pr|p", "the probability, as after logit or ologit; after zip, that of an excess zero", []stats.PredictionKind{stats.Probability, stats.LevelProbability, stats.ExcessZero}, "a model of probabilities"},
		{"n", "the expected count, as after poisson", []stats.PredictionKind{stats.ExpectedCount}, "a model of counts"},
		{"mu|mean", "the predicted mean, as after glm", kindsOfMean, "a model of a mean"},
		{"hr", "the relative hazard, exp(xb), after stcox or streg", []stats.PredictionKind{stats.RelativeHazard}, "a model of hazards"},
		{"median", "the median time, after streg", []stats.PredictionKind{stats.MedianTime}, "streg"},
		{"ystar", "the mean of the outcome as it is censored, after tobit", []stats.PredictionKind{stats.CensoredMean}, "tobit"},
		{"ycond", "the mean if the row is selected, after heckman", []stats.PredictionKind{stats.SelectedMean}, "heckman"},
		{"psel", "the probability of selection, after heckman", []stats.PredictionKind{stats.Selection}, "heckman"},
		{"mills", "the inverse Mills ratio, after heckman", []stats.PredictionKind{stats.Mills}, "heckman"},
		{"pu0", "the probability if the fixed effect is 0, after xtlogit", []stats.PredictionKind{stats.ProbabilityWithoutEffect}, "xtlogit"},
		spatialStatistic, posteriorStatistic,
	}
)

func (s *predictedStatistic) name() string { return strings.Split(s.spellings, "|")[0] }

// statisticNamed gives nil for any other word.
func statisticNamed(word string) *predictedStatistic {
	for _, s := range predictedStatistics {
		if isSpelled(word, s.spellings) {
			return s
		}
	}
	return nil
}

func isSpelled(word, spellings string) bool {
	return slices.Contains(strings.Split(spellings, "|"), strings.ToLower(word))
}

// targetSyntax is "[STATISTIC] [outcome(VALUE)] [nooffset]". Without a statistic it asks for what the model predicts.
type targetSyntax struct {
	statistic *predictedStatistic
	outcome   syntax.Arg[syntax.Text]
	noOffset  bool
}

const outcomeSpellings, noOffsetSpellings = "outcome|out|o|equation|eq", "nooffset|nooff"

// declareTarget gives what is filled in once the statement is parsed.
func declareTarget(g *syntax.Grammar, names *syntax.Arg[predictedNames]) *targetSyntax {
	asked, given := &targetSyntax{}, make([]*bool, len(predictedStatistics))
	for i, s := range predictedStatistics {
		given[i] = g.Flag(s.spellings, s.help)
	}
	outcome := syntax.Option(g, outcomeSpellings, levelValueForm, "the category to predict: its value, its label, or #1 for the first")
	noOffset := g.Flag(noOffsetSpellings, "leave out the offset or the exposure, which makes a count a rate")
	g.Check(func() error {
		asked.outcome, asked.noOffset = *outcome, *noOffset
		for i, s := range predictedStatistics {
			if *given[i] && asked.statistic != nil {
				return lang.Errorf(lang.SyntaxError, "give only one of %s and %s", asked.statistic.name(), s.name()).At(names.Span)
			} else if *given[i] {
				asked.statistic = s
			}
		}
		return nil
	})
	return asked
}

// target is one thing that is predicted.
type target struct {
	formula *stats.Formula
	// outcome names the category that it is of, if any.
	outcome, meaning string
	kind             stats.PredictionKind
}

// isLinear is also true of the base outcome's xb, which is 0.
func (t target) isLinear() bool { return len(t.formula.Args) == 0 }

const linearMeaning = "the linear prediction"

// meanings has Y for the outcome.
var meanings = map[stats.PredictionKind]string{
	stats.Mean: "the mean of Y", stats.Probability: "the probability of Y", stats.LevelProbability: "the probability of Y",
	stats.ExpectedCount: "the expected count of Y", stats.RelativeHazard: "the relative hazard", stats.Quantile: "the quantile of Y",
	stats.LatentMean: "the mean of Y before censoring", stats.CensoredMean: "the mean of Y as it is censored", stats.SelectedMean: "the mean of Y if selected",
	stats.Selection: "the probability of selection", stats.Mills: "the inverse Mills ratio", stats.ExcessZero: "the probability of an excess zero",
	stats.MedianTime: "the median of Y", stats.ProbabilityWithoutEffect: "the probability of Y if the fixed effect is 0", stats.ExpectedChange: "the expected change in Y",
}

// meaning says what the model predicts.
func (m *model) meaning() string { return meaningOf(m.Predictions[0].Kind, m.outcome().Name) }

func meaningOf(kind stats.PredictionKind, outcome string) string {
	return strings.Replace(meanings[kind], "Y", outcome, 1)
}

// predicting gives the model with the fit that makes its predictions.
func (m *model) predicting() *model {
	if m == nil || m.Predictor == nil {
		return m
	}
	predictor := *m
	predictor.Fit = m.Predictor
	return &predictor
}

// targets gives what a command asks for: one thing, or one for each category.
func (m *model) targets(asked targetSyntax, user string) ([]target, error) {
	if len(m.Predictions) == 0 {
		return nil, lang.Errorf(lang.ExecutionError, "%s needs a model that predicts something of each row, and %s is none", user, m.command).
			Hintf("lincom and nlcom combine its estimates")
	}
	kind, s := m.Predictions[0].Kind, asked.statistic
	linear := s != nil && s.kinds == nil
	// Only categories without an order have an equation each.
	several := kind == stats.LevelProbability && (!linear || m.Equations[0].Name != "")
	all := slices.Concat(m.Predictions[:1], m.Alternatives)
	chosen := slices.IndexFunc(all, func(p stats.Prediction) bool { return s == nil || linear || slices.Contains(s.kinds, p.Kind) })
	_, nonlinear := m.estimator.(stats.Nonlinear)
	spatial, _ := m.estimator.(stats.Spatial)
	switch {
	case chosen < 0 || s == spatialStatistic && !spatial.Lag || s == posteriorStatistic && m.Posterior == nil:
		return nil, lang.Errorf(lang.ExecutionError, "%s follows %s, but the last model is from %s", s.name(), s.follows, m.command).
			Hintf("without an option, predict gives %s", m.meaning())
	case asked.outcome.Given && kind != stats.LevelProbability:
		return nil, lang.Errorf(lang.ExecutionError, "outcome() follows a model of several categories, but the last model is from %s", m.command).At(asked.outcome.Span)
	case asked.outcome.Given && !several:
		return nil, lang.Errorf(lang.ExecutionError, "%s has one linear prediction for all outcomes", m.command).At(asked.outcome.Span).Hintf("leave out outcome()")
	case several:
		return m.categoryTargets(asked.outcome, linear)
	case s == stdpStatistic && (nonlinear || m.twist != nil && m.twist.altersIndex()):
		return nil, lang.Errorf(lang.ExecutionError, "stdp is the standard error of one row's linear prediction, and %s has none", m.command).
			Hintf("lincom and nlcom give the standard error of a function of the estimates")
	case s == stdpStatistic && m.Errorless != "":
		return nil, lang.Errorf(lang.ExecutionError, "the prediction has no standard error: %s", m.Errorless)
	case linear && !nonlinear:
		return []target{{formula: &stats.Formula{Op: stats.Index}, meaning: linearMeaning}}, nil
	}
	return []target{{formula: all[chosen].Formula, meaning: meaningOf(all[chosen].Kind, m.outcome().Name), kind: all[chosen].Kind}}, nil
}

func (m *model) categoryTargets(chosen syntax.Arg[syntax.Text], linear bool) (all []target, err error) {
	y := m.outcome()
	for _, prediction := range m.Predictions {
		name := y.names[prediction.Level]
		t := target{prediction.Formula, name, m.meaning() + "=" + name, prediction.Kind}
		if linear {
			t.formula, t.meaning = stats.Constant(0), linearMeaning+" for "+y.Name+"="+name
			if e := slices.IndexFunc(m.Equations, func(e stats.Equation) bool { return e.Name == name }); e >= 0 {
				t.formula = &stats.Formula{Op: stats.Index, Position: e}
			}
		}
		all = append(all, t)
	}
	if !chosen.Given {
		return all, nil
	}
	level, err := y.levelNamed(chosen.Value)
	if digits, numbered := strings.CutPrefix(chosen.Value.Text, "#"); err != nil && numbered {
		if place, _ := strconv.Atoi(digits); place >= 1 && place <= len(all) {
			level, err = place-1, nil
		}
	}
	return all[level:][:1], err
}
