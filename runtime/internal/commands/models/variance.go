package models

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// fewClusters is the number below which clustered standard errors are known to run too small
// (Cameron and Miller 2015, VI).
const fewClusters = 20

// varianceSyntax is "[, robust cluster(VAR [VAR]) vce(…) reps(N) seed(N)]".
type varianceSyntax struct {
	robust *bool
	vce    *syntax.Arg[vceOption]
	resamplingSyntax
	// ownsSeed says that the estimator itself has a use for seed().
	ownsSeed bool
}

// crossed is a variable, or the cells of several, as in a#b.
type crossed []syntax.Text

var clustersForm = syntax.Form[[]crossed]{Usage: "VAR [VAR]", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) []crossed {
	ways := syntax.List(func(p *syntax.Parser) crossed {
		names := crossed{syntax.Variable.Parse(p)}
		for len(names) < maxInteracted && p.Accept("#") {
			names = append(names, syntax.Variable.Parse(p))
		}
		return names
	})(p)
	if len(ways) > 2 {
		p.Failf(ways[2][0].Span, "clusters may go by one variable or by two")
	}
	return ways
}}

// vceOption has the variables to cluster by, of which robust has none, or else a bootstrap's options.
type vceOption struct {
	clusters  []crossed
	bootstrap *resamplingSyntax
}

var vceKinds = []string{"robust", "cluster", "bootstrap"}

var vceForm = syntax.Form[vceOption]{Usage: "robust|cluster VAR [VAR]|bootstrap", Offer: syntax.OfferChoices, Choices: vceKinds, Parse: func(p *syntax.Parser) vceOption {
	switch {
	case p.Accept("cluster") || p.Accept("cl"):
		return vceOption{clusters: clustersForm.Parse(p)}
	case p.Accept("bootstrap") || p.Accept("boot"):
		return vceOption{bootstrap: parseResampling(p)}
	case !p.Accept("r"):
		syntax.Choice(vceKinds...).Parse(p)
	}
	return vceOption{}
}}

// clusters gives those of cluster() or of vce(cluster).
func (s varianceSyntax) clusters() []crossed { return s.cluster.Or(s.vce.Value.clusters) }

func declareVariance(g *syntax.Grammar) *varianceSyntax {
	robust := g.Flag("robust|r", "standard errors that allow for unequal variances; after panel, they are clustered by its id")
	cluster := syntax.Option(g, "cluster|cl", clustersForm, "standard errors that also allow for correlation within this variable's groups, or those of either of two; a#b has a group for each pair of values")
	vce := syntax.Option(g, "vce", vceForm, "another spelling of robust and cluster(); or standard errors from refitting to samples of the rows, or of the clusters of cluster()")
	s := &varianceSyntax{robust: robust, vce: vce, resamplingSyntax: declareResampling(g, cluster)}
	g.Check(func() error {
		if s.vce.Given && s.cluster.Given && s.vce.Value.bootstrap == nil {
			return lang.Errorf(lang.SyntaxError, "give vce() or cluster(), not both").At(s.vce.Span)
		}
		return s.checkResampling()
	})
	return s
}

// chooseVariance needs the weight to be known, since sampling weights imply robust.
func (e *estimation) chooseVariance(s varianceSyntax, isForPanels bool) {
	data := e.call.State.Data
	e.spec.Robust = *s.robust || s.vce.Given || e.spec.Weight != nil && e.spec.Weight.Kind == stats.Sampling
	for _, names := range s.clusters() {
		var positions []int
		for _, name := range names {
			positions = append(positions, e.grouping(e.column(name), name.Span).Variable)
		}
		cluster := e.cellsOf(positions)
		if len(e.spec.Clusters) > 0 && e.spec.Clusters[0].Variable == cluster.Variable {
			e.fail(lang.Errorf(lang.SyntaxError, "%s is named twice", lang.QuoteName(cluster.Name)).At(names[0].Span))
		}
		e.spec.Clusters = append(e.spec.Clusters, cluster)
	}
	if ids := data.PanelIDs(); e.spec.Clusters == nil && ids != nil && e.spec.Robust && (isForPanels || data.Panel.DeclaredBy == panelCommand.Name) {
		e.spec.Clusters, e.byPanel = []stats.Grouping{e.grouping(ids[0], lang.Span{})}, true
	}
	if s.vce.Value.bootstrap != nil {
		e.chooseResampling(s)
	}
}

// isConventional reports whether the variances rest on the model's own distribution.
func (m *model) isConventional() bool { return !m.spec.Robust && m.spec.Clusters == nil }

// varianceNotes go under a model's table.
func (e *estimation) varianceNotes(m *model) []string {
	switch names := stats.NamesOf(m.spec.Clusters); {
	case m.Replicates != nil:
		return []string{e.resamplingNote(m)}
	case e.byPanel:
		return []string{"Standard errors are clustered by " + names[0] + ", the panel's id."}
	case len(names) > 1:
		return []string{fmt.Sprintf("Standard errors are clustered by %s (%s) and by %s (%s).",
			names[0], wording.Plural(m.ClusterCounts[0], "cluster"), names[1], wording.Grouped(m.ClusterCounts[1]))}
	case len(names) > 0:
		return []string{"Standard errors are clustered by " + names[0] + "."}
	case m.spec.Robust:
		return []string{"Standard errors are robust."}
	}
	return nil
}

// varianceRemarks go under a table of several models.
func (m *model) varianceRemarks() []string {
	switch {
	case m.Replicates != nil && m.spec.Clusters != nil:
		return []string{"Bootstrapped by " + m.spec.Clusters[0].Name}
	case m.Replicates != nil:
		return []string{"Bootstrapped"}
	case m.spec.Clusters != nil:
		return []string{"Clustered by " + strings.Join(stats.NamesOf(m.spec.Clusters), " and ")}
	case m.spec.Robust:
		return []string{"Robust to unequal variances"}
	}
	return nil
}

func (e *estimation) cautionOfVariance(m *model) {
	if m.Clusters > 0 && m.Clusters < fewClusters {
		e.call.Out.Asidef("With only %d clusters, the standard errors may be too small.", m.Clusters)
	}
	e.cautionOfResampling(m.Replicates)
	if m.Repaired {
		e.call.Out.Asidef("The two-way covariance matrix had negative eigenvalues, which were set to 0.")
	}
}

// clustersBy reports whether a variable is one of the clusters, or a part of one.
func (e *estimation) clustersBy(position int) bool {
	return slices.ContainsFunc(e.spec.Clusters, func(cluster stats.Grouping) bool { return cluster.Variable == position }) ||
		slices.ContainsFunc(e.variables, func(v *variable) bool { return slices.Contains(v.pair, position) })
}
