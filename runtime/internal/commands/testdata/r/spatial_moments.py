"""Writes spatial_moments.json, with PySAL's estimates of the models that spregress fits by the method of moments."""

import json
from pathlib import Path

import libpysal
import numpy as np
import pandas as pd
import spreg

places = pd.read_csv("places.csv").dropna()
y, x = places[["y"]].to_numpy(), places[["x", "z"]].to_numpy()
cases = []
for nearest in (3, 6):
    w = libpysal.weights.KNN(places[["north", "east"]].to_numpy(), nearest)
    w.transform = "r"
    fits = {
        "error": (spreg.GM_Error_Het(y, x, w), ["intercept", "x", "z", "lambda"]),
        "sarar": (spreg.GM_Combo_Het(y, x, w=w, w_lags=2), ["intercept", "x", "z", "rho", "lambda"]),
    }
    for kind, (fit, names) in fits.items():
        rows = zip(names, fit.betas[:, 0], np.sqrt(np.diag(fit.vm)), strict=True)
        command = f"spregress y x z, coord(north east) knn({nearest}) model({kind}) robust"
        # PySAL stops its search for lambda at about five digits.
        cases.append(
            {"data": "places.csv", "commands": [command], "tolerance": 1e-4, "has": [list(row) for row in rows]}
        )
Path("spatial_moments.json").write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
