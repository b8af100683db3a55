import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from svddlib import SVDD
from svddlib.calibration import held_out_scores
from svddlib.exercises import own_data as check

USED = ["temperature", "pressure", "pH"]


def piped(X, Z):
    pipeline = make_pipeline(StandardScaler(), SVDD()).fit(np.asarray(X))
    return -pipeline.decision_function(np.asarray(Z))


def ranked_by(score):
    return lambda X, names, k: names[np.argsort(-score(X))[:k]]


WRONG = [
    (check.most_suspicious, ranked_by(lambda X: SVDD().fit(X).anomaly_score(X)), "hide"),
    (check.most_suspicious, ranked_by(lambda X: -held_out_scores(SVDD(), X)), "most normal"),
    (check.most_suspicious, lambda X, names, k: range(k), "not positions"),
    (check.score_new, lambda X, Z: piped(X[USED], Z.drop(columns="batch")), "for another"),
    (check.score_new, lambda X, Z: piped(scale(X[USED]), scale(Z[USED])), "their own mean"),
    (check.score_new, lambda X, Z: SVDD().fit(X[USED]).anomaly_score(Z[USED]), "drowns"),
    (check.stuck_sensor, "a", "other copies"),
    (check.flag_count, 10, "share alone"),
    (check.flag_count, 7, "does not know"),
    (check.flag_count, 250, "come from the rate"),
    (check.flag_count, 125, "Trimmed"),
    (check.flag_count, 16, "all 500"),
    (check.contribution, lambda x, y, r: y**2, "what x predicts"),
    (check.contribution, lambda x, y, r: y**2 / (1 - r**2), "Subtract"),
    (check.contribution, lambda x, y, r: (y - r * x) ** 2, "usual error"),
    (check.contribution, lambda x, y, r: (y - r * x) / np.sqrt(1 - r**2), "Square it"),
    (check.contribution, lambda x, y, r: abs(y - r * x) / np.sqrt(1 - r**2), "Square it"),
    (check.contribution, lambda x, y, r: (y - r * x) ** 2 / np.sqrt(1 - r**2), "Square both"),
    (check.contribution, lambda x, y, r: ((y - r * x) / (1 - r**2)) ** 2, "already a square"),
    (check.contribution, lambda x, y, r: (x - r * y) ** 2 / (1 - r**2), "contribution of x"),
]


RIGHT = [
    (check.most_suspicious, ranked_by(lambda X: held_out_scores(SVDD(), X, cv=10))),
    (check.most_suspicious, ranked_by(lambda X: held_out_scores(SVDD(), X))),
    (check.most_suspicious, ranked_by(lambda X: SVDD(nu=0.5).fit(X).anomaly_score(X))),
    (check.stuck_sensor, "b"),
    (check.flag_count, 17.0),
    # The squared Mahalanobis distance, minus the part that x has alone.
    (check.contribution, lambda x, y, r: [x, y] @ np.linalg.inv([[1, r], [r, 1]]) @ [x, y] - x**2),
    (check.score_new, lambda X, Z: piped(X[sorted(USED)], Z[sorted(USED)])),
]
