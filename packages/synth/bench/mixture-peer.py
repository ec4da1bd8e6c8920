"""Times scikit-learn's Gaussian mixture. Usage: mixture-peer.py POINTS.f64 COLUMNS FEWEST MOST"""
import json
import sys
import time

import numpy as np
from sklearn.mixture import GaussianMixture

path, (columns, fewest, most) = sys.argv[1], map(int, sys.argv[2:])
points = np.ascontiguousarray(np.fromfile(path).reshape(columns, -1).T)
GaussianMixture(2).fit(points[:100])
began, cpu = time.perf_counter(), time.process_time()
fits = [GaussianMixture(count, random_state=1).fit(points) for count in range(fewest, most + 1)]
best = min(fits, key=lambda fit: fit.bic(points)) if len(fits) > 1 else fits[0]
seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
print(json.dumps({"seconds": seconds, "cpu": cpu, "components": best.n_components, "perRow": best.score(points)}))
