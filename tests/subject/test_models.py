"""Awkward models and losses give the right number, a warning or a refusal, by every way in."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn import metrics as sk
from sklearn.base import BaseEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from companion import splits
from companion.selection import Tuned, select, set_aside
from companion.validation import cross_validate, out_of_fold_scores

pytestmark = pytest.mark.filterwarnings("error", "ignore:This test set", "ignore:The smaller class")

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 2)) + 5
Y = np.where(X[:, 0] + rng.normal(0, 0.5, 60) > 5, 1, -1)
CV = splits.Holdout(0.2)  # the rows that set_aside seals
TRAIN, TEST = next(CV.split(X))


def on_the_test_set(method):
    def error(model, X, y, **options):
        X_rest, y_rest, test = set_aside(X, y)
        model.fit(X_rest, y_rest)
        if method == "open":
            return test.open(model, **options)
        return test.report({0: model}, **options).errors[0]

    return error


TRAINING = {
    "cross_validate": lambda model, *data, **o: cross_validate(model, *data, cv=CV, **o).mean,
    "select": lambda model, *data, **o: select({0: model}, *data, cv=CV, **o).validation_errors[0],
    "Tuned": lambda model, *data, **o: (
        cross_validate(Tuned({0: model}, cv=2, **o), *data, cv=CV, **o).mean
    ),
}
WAYS = TRAINING | {method: on_the_test_set(method) for method in ("open", "report")}
every_way = pytest.mark.parametrize("error", WAYS.values(), ids=list(WAYS))
every_training = pytest.mark.parametrize("error", TRAINING.values(), ids=list(TRAINING))


class NearestMean:
    """Its fit returns nothing."""

    def fit(self, X, y):
        self.labels = np.unique(y)
        self.means = np.array([X[y == label].mean(axis=0) for label in self.labels])

    def distances(self, X):
        return np.linalg.norm(X[:, None] - self.means, axis=2)

    def predict(self, X):
        return self.labels[self.distances(X).argmin(axis=1)]


class Scaled:
    def fit(self, X, y):
        self.knn = KNeighborsClassifier(3)
        return self.knn.fit(X / 100, y)

    def predict(self, X):
        return self.knn.predict(X / 100)


class ScaledWithASharedPart(Scaled):
    knn = KNeighborsClassifier(3)

    def fit(self, X, y):
        return self.knn.fit(X / 100, y)


class Immutable:
    def __init__(self, knn=None):
        self.knn = knn

    def fit(self, X, y):
        return Immutable(KNeighborsClassifier(3).fit(X, y))

    def predict(self, X):
        return self.knn.predict(X)


class Factory(Immutable):
    def fit(self, X, y):
        return KNeighborsClassifier(3).fit(X, y)


@every_training
@pytest.mark.parametrize("kind", [Scaled, ScaledWithASharedPart, Immutable, Factory])
def test_whatever_fit_returns_the_whole_model_predicts(error, kind):
    expected = 1 - KNeighborsClassifier(3).fit(X[TRAIN], Y[TRAIN]).score(X[TEST], Y[TEST])
    assert error(kind(), X, Y) == pytest.approx(expected)
    alarms = out_of_fold_scores(kind(), X, Y, cv=CV)[TEST] > 0.5
    assert np.mean(alarms != (Y[TEST] == 1)) == pytest.approx(expected)


SCORES = [sk.accuracy_score, sk.f1_score, sk.r2_score, sk.recall_score, lambda y, p: y == p]


@pytest.mark.parametrize("score", SCORES)
def test_a_score_never_chooses_the_worst_model(score):
    for choose in (partial(select, loss=score), lambda m, *data: Tuned(m, loss=score).fit(*data)):
        with pytest.raises(ValueError, match="it is a score"):
            choose({0: NearestMean()}, X, Y)
    for way in ("cross_validate", "open"):
        with pytest.warns(UserWarning, match="it is a score") as caught:
            WAYS[way](NearestMean(), X, Y, loss=score)
        assert caught[0].filename == __file__


@pytest.mark.parametrize("loss", [sk.zero_one_loss, lambda y, p: 1 - sk.accuracy_score(y, p)])
def test_a_true_loss_passes(loss):
    assert WAYS["select"](NearestMean(), X, Y, loss=loss) == pytest.approx(
        WAYS["select"](NearestMean(), X, Y)
    )


@every_way
@pytest.mark.parametrize(
    "loss",
    [
        sk.log_loss,
        partial(sk.brier_score_loss, pos_label=1),
        lambda y, p: 1 - sk.roc_auc_score(y, p),
        lambda y, p: -np.log(np.clip(np.where(y == 1, p, 1 - p), 1e-9, 1)),
    ],
)
def test_a_loss_for_scores_is_not_given_labels(error, loss):
    with pytest.raises(ValueError, match="needs scores"):
        error(LogisticRegression(), X, (Y == 1) * 1, loss=loss)


class OwnProbabilities(NearestMean):
    def __init__(self, columns):
        self.columns = columns

    def predict_proba(self, X):
        near = np.exp(-self.distances(X))
        return (near / near.sum(axis=1, keepdims=True))[:, self.columns]


@every_way
@pytest.mark.parametrize(
    ("y", "positive", "columns"),
    [
        (Y, None, [0, 1]),
        (Y, None, 1),
        (np.where(Y == 1, "ill", "well"), "ill", [0, 1]),
        (np.where(Y == 1, "ill", "well"), "ill", [1, 0]),
    ],
)
def test_own_probabilities_give_the_auc(error, y, positive, columns):
    model = OwnProbabilities(1)
    model.fit(X[TRAIN], Y[TRAIN])
    auc = sk.roc_auc_score(Y[TEST], model.predict_proba(X[TEST]))
    assert auc > sk.roc_auc_score(Y[TEST], model.predict(X[TEST]))
    found = error(OwnProbabilities(columns), X, y, loss="1-auc", pos_label=positive)
    assert found == pytest.approx(1 - auc)


def test_predicted_labels_as_scores_point_to_the_positive_class():
    flipped = cross_validate(NearestMean(), X, (3 - Y) // 2, loss="1-auc", pos_label=1)
    assert flipped.mean == pytest.approx(cross_validate(NearestMean(), X, Y, loss="1-auc").mean)


@every_way
def test_class_numbers_are_not_squared_in_silence(error):
    digits = np.arange(60) % 5
    with pytest.warns(UserWarning, match='loss="zero_one"'):
        error(NearestMean(), X, digits)
    error(NearestMean(), X, digits, loss="squared")
    error(DecisionTreeRegressor(random_state=0), X, digits)


class NearestMeanInScikitLearn(NearestMean, BaseEstimator):
    def __sklearn_is_fitted__(self):
        return True


@every_way
@pytest.mark.parametrize(
    "model", [NearestMean(), make_pipeline(StandardScaler(), NearestMeanInScikitLearn())]
)
def test_a_missing_feature_is_named_once(error, model):
    holed = X.copy()
    holed[TEST[5], 1] = np.nan
    with pytest.warns(UserWarning, match=f"X is missing in row {TEST[5] + 1} ") as caught:
        error(model, holed, Y)
    assert sum("X is missing" in str(warning.message) for warning in caught) == 1


@every_way
@pytest.mark.parametrize(
    "model",
    [DecisionTreeClassifier(), make_pipeline(SimpleImputer(), NearestMeanInScikitLearn())],
)
def test_a_model_that_minds_gaps_runs_without_a_warning(error, model):
    assert error(model, np.where(np.arange(120).reshape(60, 2) % 9, X, np.nan), Y) < 0.6


def test_a_gap_in_a_sparse_table_is_named():
    holed = np.where(np.arange(60)[:, None] == 40, np.nan, X)
    with pytest.raises(ValueError, match="row 41 "):
        cross_validate(LogisticRegression(), sparse.csr_array(holed), Y)


@every_way
def test_a_series_of_texts_stays_a_series(error):
    class Reader:
        def fit(self, X, y):
            assert isinstance(X, pd.Series)

        def predict(self, X):
            return np.where(X.str.contains("good"), 1, -1)

    assert error(Reader(), pd.Series(np.where(Y == 1, "good", "bad"), range(60, 0, -1)), Y) == 0
    assert isinstance(set_aside(pd.Series(X[:, 0]), Y)[0], np.ndarray)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("inner", [splits.GroupedKFold(3), GroupKFold(3)])
def test_groups_reach_the_inner_loop(inner, routing):
    groups, outer = np.arange(60) // 5, splits.GroupedKFold(2)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 9]}, cv=inner)
    theirs = cross_val_score(search, X, Y, cv=outer, groups=groups, params={"groups": groups})
    with config_context(enable_metadata_routing=routing):
        for model in (search, make_pipeline(SimpleImputer(), search)):
            ours = cross_validate(model, X, Y, cv=outer, groups=groups)
            assert ours.fold_errors == pytest.approx(1 - theirs)


@every_training
@pytest.mark.parametrize(
    "model", [SVC(kernel="precomputed"), KNeighborsClassifier(metric="precomputed")]
)
def test_a_precomputed_kernel_is_refused(error, model):
    with pytest.raises(ValueError, match="has a column for each example"):
        error(model, X @ X.T, Y)
