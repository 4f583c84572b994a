"""Write firms.csv, a made-up unbalanced panel, and reference.json, other programs' results on it.

Run it from any folder, in a Python that has linearmodels, which the tests do not need.
reference.json lists cases: TabDat commands, and rows that the last one
must show. A term's row is its coefficient, standard error, t or z, p, and 95% interval.
The numbers come from statsmodels, linearmodels and SciPy, with Stata's small-sample factors.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from linearmodels import IV2SLS, PanelOLS, RandomEffects
from patsy import dmatrix
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.outliers_influence import variance_inflation_factor

HERE = Path(__file__).parent
PANEL = "panel firm year"
Rows = dict[str, list[float]]
cases: list[dict[str, Any]] = []


def make_data() -> pd.DataFrame:
    rng = np.random.default_rng(20)
    firm, year = np.divmod(np.arange(40 * 9), 9)
    n, effect = len(firm), rng.normal(size=40)[firm]
    x1, x2, z1, z2, z3, shock = rng.normal(size=(6, n))
    x1 += 0.5 * effect
    kind = rng.integers(3, size=n)
    d = pd.DataFrame({"firm": firm, "year": 2000 + year, "state": firm // 4, "kind": kind})
    d = d.assign(x1=x1, x2=x2, z1=z1, z2=z2, z3=z3, w=rng.uniform(0.5, 4, n))
    d = d.assign(treat=firm % 2, post=(year > 4).astype(int), size=rng.normal(size=40)[firm])
    d["age"] = year + rng.integers(5, size=40)[firm]
    d["d1"] = z1 + 0.5 * z2 + 0.3 * x1 + shock
    d["d2"] = 0.4 * z1 - z3 + 0.5 * shock + rng.normal(size=n)
    noise = shock + rng.normal(size=n) * (1 + np.abs(x2))
    d["y"] = 1 + 2 * x1 - x2 + 0.5 * d.d1 + 0.4 * kind + d.treat * d.post + 2 * effect + noise
    d["yes"] = (0.3 + x1 - 0.7 * x2 + 0.3 * kind + rng.logistic(size=n) > 0).astype(int)
    d["visits"] = rng.poisson(np.exp(0.8 + 0.4 * x1 - 0.3 * x2) * rng.gamma(2, 0.5, n))
    d["sales"] = rng.poisson(np.exp(7 + 0.4 * x1 - 0.3 * x2) * rng.gamma(3, 1 / 3, n))
    return d[rng.uniform(size=n) > 0.12].round(4).reset_index(drop=True)


def case(commands: str, rows: Rows, **single: float) -> None:
    rows = rows | {label.replace("_", " "): [value] for label, value in single.items()}
    rounded = {label: [float(f"{v:.12g}") for v in values] for label, values in rows.items()}
    cases.append({"commands": commands.split("; "), "rows": rounded})


def estimate(b: float, se: float, df: float) -> list[float]:
    t = stats.norm if np.isinf(df) else stats.t(df)
    return [b, se, b / se, 2 * t.sf(abs(b / se)), b - t.ppf(0.975) * se, b + t.ppf(0.975) * se]


def our_name(name: str) -> str:
    name = re.sub(r"C\((\w+)\)\[T\.(\w+)\]", r"\1=\2", name)
    return name.replace(":", "#").replace("Intercept", "intercept")


def terms(b: Any, v: Any, df: float, only: str = "") -> Rows:
    errors = np.sqrt(np.diag(v))
    rows = {our_name(n): estimate(b[n], se, df) for n, se in zip(b.index, errors, strict=True)}
    return {name: rows[name] for name in only.split() or rows}


def wald(b: Any, v: Any, names: list[str]) -> float:
    at = [list(b.index).index(name) for name in names]
    part = np.asarray(b)[at]
    return float(part @ np.linalg.solve(np.asarray(v)[np.ix_(at, at)], part))


def variances(d: pd.DataFrame) -> list[tuple[str, dict[str, Any]]]:
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": d.state}}
    return [("", {}), (" robust", {"cov_type": "HC1"}), (" cluster(state)", clustered)]


def with_options(command: str, options: str) -> str:
    return f"{command},{options}" if options else command


def least_squares(d: pd.DataFrame) -> None:
    for option, how in variances(d):
        for extra, model in [
            ("", smf.ols("y ~ x1 + x2", d)),
            (" noconstant", smf.ols("y ~ 0 + x1 + x2", d)),
            (" wls(w)", smf.wls("y ~ x1 + x2", d, weights=d.w / d.w.mean())),
        ]:
            r = model.fit(use_t=True, **how)
            df = getattr(r, "df_resid_inference", r.df_resid)
            rows = terms(r.params, r.cov_params(), df) | {
                "R-squared": [r.rsquared],
                "Adjusted R-squared": [r.rsquared_adj],
                # With clusters, statsmodels' own f_pvalue keeps N - k degrees of freedom.
                "Prob > F": [stats.f.sf(r.fvalue, r.df_model, df)],
            }
            command = with_options("regress y x1 x2", extra + option)
            case(command, rows, F=r.fvalue, Root_MSE=np.sqrt(r.scale), Observations=r.nobs)
            test = r.f_test("x1 = x2, x2 = -1")
            case(f"{command}; test x1 = x2 = -1", {"Prob > F": [test.pvalue]}, F=test.fvalue)
            combined = r.t_test("x1 + 2*x2")
            case(
                f"{command}; lincom x1 + 2*x2",
                {"P>|t|": [float(combined.pvalue)]},
                Estimate=combined.effect[0],
                Std_Err=combined.sd[0, 0],
            )
    r = smf.ols("y ~ C(kind)*x1 + x2", d).fit()
    case("regress y i.kind##x1 x2", terms(r.params, r.cov_params(), r.df_resid))
    case("regress y i.kind##x1 x2; estat ic", {}, AIC=r.aic, BIC=r.bic, Log_likelihood=r.llf)
    r = smf.ols("y ~ x1 + d1 + z1", d).fit()
    factors = [variance_inflation_factor(r.model.exog, j) for j in (1, 2, 3)]
    case("regress y x1 d1 z1; estat vif", {}, x1=factors[0], d1=factors[1], z1=factors[2])


def independent(x: Any) -> Any:
    """The columns that do not follow from those before them."""
    kept: list[str] = []
    for name in x:
        if np.linalg.matrix_rank(x[[*kept, name]]) > len(kept):
            kept.append(name)
    return x[kept]


def absorbed(d: pd.DataFrame) -> None:
    """Absorbed effects must give what indicators give."""
    for ways in ["firm", "firm year", "firm year kind", "firm year age"]:
        for extra, weights in [("", np.ones(len(d))), (" wls(w)", d.w)]:
            dummies = [pd.get_dummies(d[way], prefix=way, dtype=float) for way in ways.split()]
            x = independent(pd.concat([d[["x1", "x2"]], *dummies], axis=1))
            model = smf.wls("y ~ 0 + " + "+".join(x), x.assign(y=d.y), weights=weights)
            for option, how in variances(d):
                r = model.fit(**how)
                v, df = r.cov_params(), r.df_resid
                if "cluster" in option:
                    # Firms are nested in states, so only the other ways count as parameters.
                    k = 2 + np.linalg.matrix_rank(np.column_stack([np.ones(len(d)), *dummies[1:]]))
                    v, df = v * r.df_resid / (len(d) - k), d.state.nunique() - 1
                rows = terms(r.params, v, df, "x1 x2")
                shares = np.average(x, axis=0, weights=weights) * ~x.columns.isin(["x1", "x2"])
                rows["intercept"] = estimate(shares @ r.params, np.sqrt(shares @ v @ shares), df)
                rows |= {"R-squared": [r.rsquared], "Adjusted R-squared": [r.rsquared_adj]}
                command = f"regress y x1 x2, absorb({ways}){extra}{option}"
                case(command, rows, F=wald(r.params, v, ["x1", "x2"]) / 2)


def likelihood(d: pd.DataFrame) -> None:
    for command, y, make in [
        ("logit", "yes", smf.logit),
        ("probit", "yes", smf.probit),
        ("poisson", "visits", smf.poisson),
        ("nbreg", "visits", smf.negativebinomial),
        ("nbreg", "sales", smf.negativebinomial),
    ]:

        def fit(formula: str, make: Any = make, **how: Any) -> Any:
            rough = make(formula, d).fit(method="bfgs", maxiter=5000, disp=0).params
            r = make(formula, d).fit(rough, method="newton", tol=1e-10, disp=0, **how)
            assert r.mle_retvals["converged"], formula
            return r

        clustered = {"cov_type": "cluster", "cov_kwds": {"groups": d.state, "use_correction": False}}
        g = d.state.nunique()
        options: list[tuple[str, str, dict[str, Any], float]] = [
            ("", "", {}, 1),
            (" noconstant", "0 + ", {}, 1),
            (" robust", "", {"cov_type": "HC0"}, len(d) / (len(d) - 1)),
            (" cluster(state)", "", clustered, g / (g - 1)),
        ]
        for option, zero, how, factor in options:
            if zero and y == "sales":
                continue  # statsmodels does not converge.
            r = fit(f"{y} ~ {zero}x1 + x2", **how)
            v = r.cov_params() * factor
            rows = terms(r.params, v, np.inf)
            if "alpha" in rows:
                rows["alpha"] = rows["alpha"][:2]
            if option:
                rows["Wald chi2"] = [wald(r.params, v, ["x1", "x2"])]
            else:
                null = fit(f"{y} ~ 1").llf
                rows |= {"LR chi2": [2 * (r.llf - null)], "Pseudo R-squared": [1 - r.llf / null]}
            line = with_options(f"{command} {y} x1 x2", option)
            case(line, rows, Log_likelihood=r.llf)
            case(f"{line}; test x1 x2", {}, chi2=wald(r.params, v, ["x1", "x2"]))
        r = fit(f"{y} ~ x1 + x2 + treat")
        line = f"{command} {y} x1 x2 i.treat"
        case(f"{line}; estat ic", {}, AIC=r.aic, BIC=r.bic)
        if command != "nbreg":
            m = r.get_margeff(dummy=True)
            names = ["x1", "x2", "treat=1"]
            margins = zip(names, m.margeff, m.margeff_se, strict=True)
            case(f"{line}; estat margins", {n: estimate(b, se, np.inf) for n, b, se in margins})
    counts = smf.poisson("visits ~ x1 + x2", d).fit(disp=0)
    spread = smf.negativebinomial("visits ~ x1 + x2", d).fit(disp=0, gtol=1e-10, maxiter=500)
    case("nbreg visits x1 x2", {"LR test of alpha=0": [2 * (spread.llf - counts.llf)]})
    odds = smf.logit("yes ~ x1 + x2", d).fit(disp=0)
    for line, r in [("logit yes x1 x2, or", odds), ("poisson visits x1 x2, irr", counts)]:
        ratios, ends = np.exp(r.params), np.exp(r.conf_int())
        shown = pd.concat([ratios, ratios * r.bse, r.tvalues, r.pvalues, ends], axis=1)
        case(line, {our_name(name): list(row) for name, row in shown.iterrows()})


def interacted_margins(d: pd.DataFrame) -> None:
    """Margins through interactions, by numerical differences of statsmodels' predictions."""
    formula = "C(kind)*x1 + x2 + I(x2**2)"
    r = smf.logit(f"yes ~ {formula}", d).fit(disp=0)
    design = dmatrix(formula, d).design_info

    def margin(low: pd.DataFrame, high: pd.DataFrame, width: float) -> list[float]:
        first, second = (np.asarray(dmatrix(design, x)) for x in (low, high))

        def effect(b: Any) -> float:
            return float(np.mean(r.model.predict(b, second) - r.model.predict(b, first))) / width

        b = r.params.to_numpy()
        slope = np.array([effect(b + h) - effect(b - h) for h in np.eye(len(b)) * 1e-4]) / 2e-4
        return [effect(b), np.sqrt(slope @ r.cov_params() @ slope)]

    rows = {f"kind={k}": margin(d.assign(kind=0), d.assign(kind=k), 1) for k in (1, 2)}
    for x in ["x1", "x2"]:
        rows[x] = margin(d.assign(**{x: d[x] - 1e-4}), d.assign(**{x: d[x] + 1e-4}), 2e-4)
    case("logit yes i.kind##x1 x2##x2; estat margins", rows)


def instruments(d: pd.DataFrame) -> None:
    model: Any = IV2SLS.from_formula("y ~ 1 + x1 + x2 + [d1 + d2 ~ z1 + z2 + z3]", d)
    kinds: list[dict[str, Any]] = [
        {"cov_type": "unadjusted"},
        {"cov_type": "robust"},
        {"cov_type": "clustered", "clusters": d.state},
    ]
    for (option, how), kind in zip(variances(d), kinds, strict=True):
        r = model.fit(debiased=False, **kind)
        line = f"ivregress 2sls y x1 x2, endog(d1 d2) iv(z1 z2 z3){option}"
        rows = terms(r.params, r.cov, np.inf) | {"R-squared": [r.rsquared]}
        case(line, rows, Wald_chi2=r.f_statistic.stat, Root_MSE=np.sqrt(r.s2))
        rows = {}
        for name, known in r.first_stage.diagnostics.iterrows():
            first = smf.ols(f"{name} ~ x1 + x2 + z1 + z2 + z3", d).fit(use_t=True, **how)
            test = first.f_test("z1, z2, z3")
            rows[name] = [first.rsquared, first.rsquared_adj, known["partial.rsquared"]]
            rows[name] += [known["shea.rsquared"], test.fvalue, test.pvalue]
        case(f"{line}; estat firststage", rows)


def panels(d: pd.DataFrame) -> None:
    p, n = d.set_index(["firm", "year"], drop=False), len(d)
    fixed: Any = PanelOLS.from_formula("y ~ 1 + x1 + x2 + EntityEffects", p)
    random: Any = RandomEffects.from_formula("y ~ 1 + x1 + x2", p)
    for option, by in [("", ""), (" robust", "firm"), (" cluster(state)", "state")]:
        for kind, model in [("fe", fixed), ("re", random)]:
            r = model.fit()
            v, df = r.cov, r.df_resid
            if by:
                g = d[by].nunique()
                bare = {"count_effects": False, "auto_df": False} if kind == "fe" else {}
                v = model.fit(cov_type="clustered", clusters=p[[by]], debiased=False, **bare).cov
                v, df = v * g / (g - 1) * (n - 1) / (n - 3), g - 1
            rows = terms(r.params, v, df if kind == "fe" else np.inf) | {
                "Within R-squared": [r.corr_squared_within],
                "Between R-squared": [r.corr_squared_between],
                "Overall R-squared": [r.corr_squared_overall],
            }
            if kind == "re":
                sigmas = np.sqrt(r.variance_decomposition)
                rows |= {"sigma_u": [sigmas.Effects], "sigma_e": [sigmas.Residual]}
            else:
                effects = r.estimated_effects.groupby(level="firm").mean().iloc[:, 0]
                rows |= {"sigma_u": [effects.std()], "sigma_e": [np.sqrt(r.resid_ss / r.df_resid)]}
                if not by:
                    rows["F test that all u=0"] = [r.f_pooled.stat]
            case(f"{PANEL}; xtreg y x1 x2, {kind}{option}", rows, Groups=40)
    fe, gls, both = fixed.fit(), random.fit(), ["x1", "x2"]
    difference = fe.cov - gls.cov
    if np.linalg.eigvalsh(difference.loc[both, both]).min() <= 0:
        difference = fe.cov * (gls.resid_ss / gls.df_resid) / (fe.resid_ss / fe.df_resid) - gls.cov
    h = wald(fe.params - gls.params, difference, both)
    line = f"{PANEL}; xtreg y x1 x2, fe; xtreg y x1 x2, re; estat hausman"
    case(line, {"Prob > chi2": [stats.chi2.sf(h, 2)]}, chi2=h)


def differences(d: pd.DataFrame) -> None:
    line = "did y x1, treat(treat) post(post)"
    for option, how in variances(d):
        r = smf.ols("y ~ treat*post + x1", d).fit(**how)
        case(line + option, terms(r.params, r.cov_params(), getattr(r, "df_resid_inference", r.df_resid)))
    p = d.set_index(["firm", "year"])
    model = PanelOLS.from_formula("y ~ 1 + treat:post + x1 + EntityEffects + TimeEffects", p)
    r = model.fit()
    case(f"{PANEL}; {line}", terms(r.params, r.cov, r.df_resid))
    r = model.fit(cov_type="clustered", cluster_entity=True, debiased=False, auto_df=False, count_effects=False)
    factor = 40 / 39 * (len(d) - 1) / (len(d) - 2 - d.year.nunique())
    case(f"{PANEL}; {line} robust", terms(r.params, r.cov * factor, 39))


def means(d: pd.DataFrame) -> None:
    a, b = d.y[d.treat == 0], d.y[d.treat == 1]
    tests: list[tuple[str, Any, dict[str, Any]]] = [
        ("y == 1.5", stats.ttest_1samp, {"a": d.y, "popmean": 1.5}),
        ("x1 == x2", stats.ttest_rel, {"a": d.x1, "b": d.x2}),
        ("y, by(treat)", stats.ttest_ind, {"a": a, "b": b}),
        ("y, by(treat) unequal", stats.ttest_ind, {"a": a, "b": b, "equal_var": False}),
    ]
    for line, test, given in tests:
        r = test(**given)
        rows = {"Pr(|T| > |t|)": [r.pvalue], "Pr(T < t)": [test(**given, alternative="less").pvalue]}
        case(f"ttest {line}", rows, t=r.statistic, Degrees_of_freedom=r.df)


def codings(d: pd.DataFrame) -> None:
    """Factors without their main effects, and with other bases, against indicators made by hand."""
    cells = {f"kind={k}#treat={t}": (d.kind == k) & (d.treat == t) for k in range(3) for t in range(2)}
    levels = {f"kind={k}": d.kind == k for k in range(3)}
    slopes = {f"{name}#x1": level * d.x1 for name, level in levels.items()}
    one = {"intercept": pd.Series(1.0, d.index)}

    def less(columns: dict[str, Any], *marks: str) -> dict[str, Any]:
        return {name: column for name, column in columns.items() if not any(mark in name for mark in marks)}

    designs = {
        "i.kind#i.treat": one | less(cells, "kind=0#treat=0"),
        "i.kind i.kind#i.treat": one | less(levels, "kind=0") | less(cells, "treat=0"),
        "i.kind##i.treat": one | less(levels, "kind=0") | {"treat=1": d.treat} | less(cells, "kind=0", "treat=0"),
        "i.kind#c.x1": one | slopes,
        "i.kind#c.x1 x1": one | {"x1": d.x1} | less(slopes, "kind=0"),
        "ib2.kind": one | less(levels, "kind=2"),
        "ibn.kind, noconstant": levels,
    }
    for typed, columns in designs.items():
        r = OLS(d.y, pd.DataFrame(columns).astype(float)).fit()
        case(f"regress y {typed}", terms(r.params, r.cov_params(), r.df_resid), Residual_df=r.df_resid)
        case(f"regress y {typed}; predict v; summarize v", summary(r.fittedvalues))
    r = smf.ols("y ~ C(kind)*x1", d).fit()
    case("regress y i.kind##x1; test i.kind#x1", {}, F=r.compare_f_test(smf.ols("y ~ C(kind) + x1", d).fit())[0])


def summary(values: Any) -> Rows:
    v = np.asarray(values).ravel()
    return {"v": [len(v), v.mean(), v.std(ddof=1), v.min(), v.max()]}


def predictions(d: pd.DataFrame) -> None:
    def check(line: str, option: str, values: Any) -> None:
        case(f"{line}; {with_options('predict v', option)}; summarize v", summary(values))

    for command, y, make in [
        ("logit", "yes", smf.logit),
        ("probit", "yes", smf.probit),
        ("poisson", "visits", smf.poisson),
    ]:
        r = make(f"{y} ~ C(kind)*x1 + x2", d[d.year > 2002]).fit(disp=0, tol=1e-12)
        line = f"{command} {y} i.kind##x1 x2 if year > 2002"
        check(line, "", r.predict(d))
        check(line, " xb", r.predict(d, which="linear"))
        check(line, " residuals", d[y] - r.predict(d))
    effects = smf.wls("y ~ x1 + C(firm) + C(year)", d, weights=d.w).fit()
    check("regress y x1, absorb(firm year) wls(w)", " residuals", effects.resid)
    check(f"{PANEL}; xtreg y x1, fe", " residuals", smf.ols("y ~ x1 + C(firm)", d).fit().resid)
    iv: Any = IV2SLS.from_formula("y ~ 0 + x1 + [d1 ~ z1 + z2]", d).fit(cov_type="unadjusted")
    line = "ivregress 2sls y x1, endog(d1) iv(z1 z2) noconstant"
    case(line, terms(iv.params, iv.cov, np.inf))
    check(line, " residuals", iv.resids)


def spellings(d: pd.DataFrame) -> None:
    model = smf.ols("y ~ x1 + x2", d)
    case("regress y x1 x2, vce(robust)", terms(model.fit().params, model.fit(cov_type="HC1").cov_params(), len(d) - 3))
    r = model.fit(cov_type="cluster", cov_kwds={"groups": d.firm})
    for line in ["regress y x1 x2, vce(cluster firm)", f"{PANEL}; regress y x1 x2, robust"]:
        case(line, terms(r.params, r.cov_params(), 39), Clusters=40)


def other_margins(d: pd.DataFrame) -> None:
    r = smf.wls("y ~ x1*x2", d, weights=d.w).fit()
    slopes = r.t_test([[0, 1, 0, np.average(d.x2, weights=d.w)], [0, 0, 1, np.average(d.x1, weights=d.w)]])
    both = list(enumerate(["x1", "x2"]))
    rows = {x: estimate(slopes.effect[j], slopes.sd[j], r.df_resid) for j, x in both}
    case("regress y x1##x2, wls(w); estat margins", rows)
    model = smf.negativebinomial("visits ~ x1 + x2", d)
    m = model.fit(model.fit(disp=0).params, method="newton", tol=1e-10, disp=0).get_margeff()
    case("nbreg visits x1 x2; estat margins", {x: estimate(m.margeff[j], m.margeff_se[j], np.inf) for j, x in both})


def main() -> None:
    make_data().to_csv(HERE / "firms.csv", index=False)
    d = pd.read_csv(HERE / "firms.csv")
    estimators = [least_squares, absorbed, likelihood, instruments, panels, differences, means]
    for family in [*estimators, interacted_margins, other_margins, codings, predictions, spellings]:
        family(d)
    lines = ",\n".join(json.dumps(c, allow_nan=False) for c in cases)
    (HERE / "reference.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
