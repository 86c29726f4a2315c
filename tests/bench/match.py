"""Times STUMPY's search for the latest closes of a CSV file, and prints the milliseconds. Compiling is left out."""

import statistics
import sys
import time

import pandas as pd
import stumpy

closes = pd.read_csv(sys.argv[1])["Close"].to_numpy()


def search(length: int) -> float:
    start = time.perf_counter()
    found = stumpy.match(closes[-length:], closes[:-length], max_distance=float("inf"), max_matches=20)
    assert len(found) == 20
    return 1000 * (time.perf_counter() - start)


search(20)
print(statistics.median(search(20) for _ in range(7)))
