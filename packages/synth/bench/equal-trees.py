"""Runs the scorer whose path is the first argument with the boosted trees of assessSynthetic:
30 trees of depth 6 with leaves of 10 rows at a rate of 0.25, and two folds."""

import runpy
import sys

from sklearn import ensemble, model_selection

Trees, Folds = ensemble.HistGradientBoostingClassifier, model_selection.StratifiedKFold
ensemble.HistGradientBoostingClassifier = lambda **given: Trees(
    max_iter=30, max_depth=6, max_leaf_nodes=None, min_samples_leaf=10, learning_rate=0.25, **given
)
model_selection.StratifiedKFold = lambda _, **given: Folds(2, **given)
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
