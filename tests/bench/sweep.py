"""Times vectorbt on a market's CSV file, and prints the milliseconds as JSON. Numba's compiling is left out."""

import itertools
import json
import statistics
import sys
import time

import numpy as np
import pandas as pd
import vectorbt as vbt

THRESHOLDS = [25, 30, 35, 40]
LEVELS = [0.01, 0.02, 0.04, 0.06, 0.08]

bars = pd.read_csv(sys.argv[1], parse_dates=["Date"]).pivot(index="Date", columns="Symbol")


def sweep(thresholds: list[int], exits: list[tuple[float, float]]) -> float:
    start = time.perf_counter()
    rsi = vbt.RSI.run(bars["Close"], 14).rsi.to_numpy()
    opens, highs, lows, closes = (bars[name].to_numpy() for name in ["Open", "High", "Low", "Close"])
    means = []
    for threshold in thresholds:
        entries = np.roll(rsi < threshold, 1, axis=0)
        for stop, target in exits:
            portfolio = vbt.Portfolio.from_signals(
                closes, entries, price=opens, open=opens, high=highs, low=lows, sl_stop=stop, tp_stop=target
            )
            means.append(portfolio.trades.values["return"].mean())
    assert np.isfinite(means).all()
    return 1000 * (time.perf_counter() - start)


sweep([30], [(0.02, 0.04)])
one = statistics.median(sweep([threshold], [(0.02, 0.04)]) for threshold in range(31, 38))
print(json.dumps({"one": one, "hundred": sweep(THRESHOLDS, list(itertools.product(LEVELS, LEVELS)))}))
