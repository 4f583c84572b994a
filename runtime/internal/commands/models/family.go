// Package models holds the commands that fit models and test hypotheses. Package stats does the
// arithmetic; this one turns what was typed into terms, streams the estimation sample to it, and
// makes tables of what comes back.
package models

import (
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// Family lists the commands.
var Family = command.Family{
	Title:   "Models and tests",
	Purpose: command.Reads,
	Commands: []command.Command{
		regressCommand, logitCommand, probitCommand, poissonCommand, nbregCommand,
		ologitCommand, oprobitCommand, mlogitCommand, glmCommand, mixedCommand,
		qregCommand, tobitCommand, heckmanCommand, zipCommand, zinbCommand, nlCommand, lowessCommand, ivregressCommand, cfregressCommand,
		panelCommand, panelClearCommand, xtsetCommand, tssetCommand, xtdataCommand, xtregCommand, xtlogitCommand, xtabondCommand, didCommand, drdidCommand,
		lassoCommand, ridgeCommand, elasticnetCommand, cvlassoCommand, cvridgeCommand, cvelasticnetCommand, postlassoCommand, dmlCommand,
		bayesCommand, bayesLinearCommand, bayesplotCommand, spregressCommand,
		svysetCommand, meanCommand, totalCommand, proportionCommand,
		stsetCommand, stsListCommand, stsGraphCommand, stsTestCommand, stcoxCommand, stregCommand,
		predictCommand, marginsCommand, marginsplotCommand, testCommand, lincomCommand, nlcomCommand,
		vifCommand, hausmanCommand, firstStageCommand, phtestCommand, effectsCommand, criteriaCommand,
		residualsCommand, ovtestCommand, reportCommand, gofCommand, overidCommand, endogenousCommand, abondCommand,
		cellsCommand, drdidOverlapCommand, dmlOverlapCommand, mixingCommand, spatialTestsCommand,
		ttestCommand, onewayCommand, ranksumCommand, storeCommand, tableCommand, coefplotCommand,
	},
	Foreign: foreign(),
}

// notYet lists the estimators and diagnostics of other programs that have no counterpart here.
const notYet = `xtprobit, xtpoisson, anova, clogit, arima, teffects, intreg, cnsreg, ivprobit, scobit, xtivreg, xtregar,
	testnl, predictnl, ttesti, sampsi, estat hettest, estimates restore`

func foreign() map[string]string {
	const twoStages = "write ivregress 2sls Y TERMS, endog(VARS) iv(VARS)"
	const twoWays = "write regress Y TREATED TERMS, absorb(GROUP TIME) cluster(GROUP), where TREATED is 1 while a group is treated"
	const asTable = "add into(NAME) to the model's command, and then write use NAME"
	const asPaper = "write estimates table NAMES, saving(FILE); help estimates table has its titles, statistics and notes"
	advice := map[string]string{
		"areg":     "write regress Y TERMS, absorb(VARS); unlike in areg, effects that are nested in the clusters cost no degrees of freedom",
		"reghdfe":  "write regress Y TERMS, absorb(VARS); groups of one row stay in, as with keepsingletons",
		"ppmlhdfe": "write poisson Y TERMS, absorb(VARS) robust; groups of one row stay in, as with keepsingletons",
		"ivreg":    twoStages + " small", "ivreg2": twoStages, "ivreghdfe": twoStages + " absorb(VARS)",
		"didregress": twoWays, "xtdidregress": twoWays, "logistic": "write logit Y TERMS, or",
		"bsqreg": "write qreg Y TERMS, vce(bootstrap)", "ovtest": "write estat ovtest", "bayesstats": "write estat bayes", "bayesgraph": "write bayesplot trace",
		"estat sargan": "write estat overid", "estat moran": "write estat spatial, with the neighbours as for spregress",
		"vif": "write estat vif", "hausman": "write estat hausman after xtreg",
		"testparm": "write test i.VAR", "est": "write estimates store NAME, or estimates table NAMES",
		"eststo": "write estimates store NAME", "esttab": asPaper, "estout": asPaper, "outreg2": asPaper, "etable": asPaper,
		"estadd":  `write estimates table NAMES, row("LABEL" CELLS), with a cell for each model`,
		"xtmixed": "write mixed Y TERMS || GROUP:", "estat icc": "mixed shows the intraclass correlation, and saves it as e(icc)",
		"statsby": "write by GROUPS: regress Y TERMS, into(NAME), and then use NAME; other models and summaries take the same",
		"ratio":   "write total Y X, and then nlcom _b[Y] / _b[X]", "svydescribe": "write svyset alone",
		"parmest": asTable, "regsave": asTable,
		"simulate": "in a forvalues loop, make each draw and write quietly regress Y TERMS, into(NAME, append); then use NAME",
		"matrix":   "results are kept as tables: add into(NAME) to the command, and then write use NAME; _b[TERM] is one coefficient",
	}
	for _, name := range []string{"postfile", "post", "postclose"} {
		advice[name] = "add into(NAME, append) to the command whose results you collect, and then write use NAME"
	}
	for _, name := range []string{"bootstrap", "bs"} {
		advice[name] = "leave the prefix out, and give the model the option, as in regress Y TERMS, vce(bootstrap, reps(200) seed(1))"
	}
	for name := range strings.SplitSeq(notYet, ",") {
		name = strings.TrimSpace(name)
		advice[name] = name + " is not here yet; help lists the models and tests that are"
	}
	return advice
}
