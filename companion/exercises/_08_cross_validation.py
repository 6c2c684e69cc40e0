"""The questions of notebook 08. The answers are in this file: try them first."""

from collections.abc import Callable

import numpy as np

from companion.authoring import Choice, Number, Prediction, code

predict_folds = Prediction(
    "folds",
    "You cross-validate a cubic on 30 examples, first with 5 folds and then with 30. What happens "
    "to the errors of the single folds?",
    right={
        "They scatter more widely": "Each fold's error is now the loss on one example, not a mean "
        "of six. But there are six times as many to average, so their mean is no noisier for that."
    },
    wrong={
        "They draw closer together": "The fits do: any two training sets now share all but one "
        "example. But on how many examples is each fit measured?",
        "They stay much as they were": "Their mean may. A single fold's error, though, is an "
        "average over that fold. What happens to the size of a fold?",
        "They sink to the training error": "Each fit sees 29 of the 30 examples, but never the "
        "one that it is measured on. That one stays new to it.",
    },
)

predict_protocol_race = Prediction(
    "protocol_race",
    "Labels are fair coin flips, and your 20 examples happen to have ten of each. The learner "
    "always predicts the commoner label of its training set. What is its leave-one-out error?",
    right={
        "100%": "Leave out a +1, and nine +1 face ten −1, so the learner says −1. The same goes "
        "the other way round. It is wrong every time, though its true risk is 50%."
    },
    wrong={
        "50%": "That is its true risk, and the mean estimate over all data sets. For this one, "
        "take a +1 away and count the labels that are left.",
        "75%": "That would be so if the vote went wrong for half of the examples, and were a "
        "coin flip for the rest. Is there any example whose removal leaves a tie?",
        "53%, which is 10/19": "That is the winning label's share of the training set. The "
        "error is measured on the example that was left out.",
    },
)

predict_fold_correlation = Prediction(
    "fold_correlation",
    "Run 2-fold cross-validation on the four-point example, with 20 examples. The two training "
    "sets share no example. Over many data sets, what is the correlation of the two fold errors?",
    right={
        "About +0.7": "Each half trains one predictor and validates the other, so both errors "
        "depend on both halves. Halves that disagree about the slope make both errors large."
    },
    wrong={
        "Exactly 0": "The two predictors are independent. But an error depends on a predictor "
        "and on the examples that measure it. Which examples are those?",
        "About −0.7": "That would hold if the halves shared out a fixed stock of hard examples. "
        "Here every data set is drawn anew, so one half says nothing about the other.",
        "Exactly +1": "Both errors come from the same 20 examples, but they are different "
        "functions of them: one half's slope can be steeper than the other's.",
    },
)

predict_leakage = Prediction(
    "leakage",
    "50 examples have coin flips as labels and 2,000 noise features. You keep the 20 that best "
    "match the labels, then run 5-fold cross-validation on those. Roughly what error does it "
    "report?",
    right={
        "5%": "Among 2,000 features, some match all 50 labels fairly well by luck. They were "
        "picked for matching the held-out labels too, and 20 of them together are nearly perfect."
    },
    wrong={
        "50%": "That is the true risk. Cross-validation would find it if the held-out labels had "
        "played no part in building the classifier. Did they?",
        "30%": "A single lucky feature gets about that far. But 20 of them vote together, and "
        "every one leans the same way.",
        "45%": "It does come out too low, but by far more. How well can the best of 2,000 noise "
        "features match 50 labels by luck?",
    },
)

count_the_fits = Number(
    "count_the_fits",
    answer=12 * 10 + 1,
    mistakes={
        "That covers the comparison. The winner is then trained once more, on all 200.": 12 * 10,
        "Each degree needs its own fit in every fold, so multiply the two.": 12 + 10 + 1,
        "Only the winning degree is retrained, not all twelve.": 12 * 11,
        "That is the count for leave-one-out. Here a whole fold is left out at once.": 12 * 200 + 1,
    },
    hint="Count the fits for one degree first. What happens after the best degree is known?",
    explanation=r"$12 \cdot 10$ fits on 180 examples each, and one on all 200: 121.",
)

leave_one_out_by_hand = Number(
    "leave_one_out_by_hand",
    answer=10.5,
    digits=3,
    mistakes={
        "That is the training error. Each prediction must be made without its own example.": 14 / 3,
        "That is the sum of the three losses. Take their mean.": 31.5,
        "That is the mean absolute miss. Square each miss first.": 3.0,
    },
    hint="Without the 1, the prediction is the mean of 2 and 6. Do the same for the other two.",
    explanation="The predictions are 4, 3.5 and 1.5, so the losses are 9, 2.25 and 20.25, with "
    "mean 10.5. The training error is only 4.67.",
)


def _line_errors(x: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    return (y[test] - np.polyval(np.polyfit(x[train], y[train], 1), x[test])) ** 2


def _masks(fold: np.ndarray) -> list[np.ndarray]:
    return [fold == k for k in np.unique(fold)]


@code(
    cases=[
        (np.array([0.0, 1, 2, 3]), np.array([0.0, 2, 2, 6]), np.array([0, 1, 0, 1])),
        (np.arange(5.0), np.array([1.0, 0, 4, 2, 7]), np.array([0, 1, 0, 1, 0])),
        (np.arange(7.0) ** 2, np.array([3.0, 1, 4, 1, 5, 9, 2]), np.array([2, 0, 1, 2, 3, 0, 2])),
    ],
    mistakes={
        "The held-out fold is still in your training set. Fit to the other rows only.": (
            lambda x, y, f: np.mean([_line_errors(x, y, f >= 0, m).mean() for m in _masks(f)])
        ),
        "You measured each line on its own training rows. Measure it on the held-out fold.": (
            lambda x, y, f: np.mean([_line_errors(x, y, ~m, ~m).mean() for m in _masks(f)])
        ),
        "You averaged over all examples at once. With unequal folds that differs a little from "
        "the definition: take each fold's mean, and then the mean of those.": (
            lambda x, y, f: sum(_line_errors(x, y, ~m, m).sum() for m in _masks(f)) / len(f)
        ),
        "You returned the last fold's error. Collect them all, and return their mean.": (
            lambda x, y, f: _line_errors(x, y, f != f.max(), f == f.max()).mean()
        ),
    },
    hint="Loop over `np.unique(fold)`. The mask `fold == k` validates, and its opposite trains.",
    explanation="Every example is predicted once, by a line that was fitted without it.",
)
def k_fold_error(x: np.ndarray, y: np.ndarray, fold: np.ndarray) -> float:
    errors = []
    for k in np.unique(fold):
        held_out = fold == k
        w = np.polyfit(x[~held_out], y[~held_out], 1)
        errors.append(np.mean((y[held_out] - np.polyval(w, x[held_out])) ** 2))
    return float(np.mean(errors))


def _runs(y: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """The errors of predicting the mean: (trained on half, measured on half, run)."""
    halves = np.array(np.split(y[orders], 2, axis=1))
    means = halves.mean(axis=-1, keepdims=True)
    return np.mean((halves - means[:, np.newaxis]) ** 2, axis=-1)


def _shuffles(n: int) -> np.ndarray:
    return np.random.default_rng(n).permuted(np.tile(np.arange(n), (5, 1)), axis=1)


@code(
    cases=lambda: [
        (np.array([0.0, 2, 4, 10]), _shuffles(4)),
        (np.array([3.0, 1, 4, 1, 5, 9]), _shuffles(6)),
        (np.arange(10.0) ** 2, _shuffles(10)),
    ],
    mistakes={
        "You trained on the first half only. In each run the two halves also swap roles.": (
            lambda y, orders: _runs(y, orders)[0, 1].mean()
        ),
        "You used the first shuffle only. Average the results of all five.": (
            lambda y, orders: _runs(y, orders)[[0, 1], [1, 0], 0].mean()
        ),
        "You measured each mean on the half that it came from. Use the other half.": (
            lambda y, orders: _runs(y, orders)[[0, 1], [0, 1]].mean()
        ),
        "That is twice the estimate. Each run gives two errors, so there are ten to average.": (
            lambda y, orders: _runs(y, orders)[[0, 1], [1, 0]].sum() / 5
        ),
    },
    hint="For each `order`, `np.split(y[order], 2)` gives the two halves. Each predicts the other.",
    explanation="Five runs give two errors each, and the estimate is the mean of all ten.",
)
def five_by_two_error(y: np.ndarray, orders: np.ndarray) -> float:
    errors = []
    for order in orders:
        first, second = np.split(y[order], 2)
        errors.append(np.mean((second - first.mean()) ** 2))
        errors.append(np.mean((first - second.mean()) ** 2))
    return float(np.mean(errors))


best_of_many_settings = Choice(
    "best_of_many_settings",
    answer="b",
    mistakes={
        "a": "Sharing the folds is good practice: it makes the comparison fairer. With new folds "
        "for each setting, luck would have even more room.",
        "c": "Training on 90% of the data does bias each estimate, but slightly, and as a rule "
        "upwards. Is there a reason to fear that 8% is too low?",
        "d": "Retraining on all the data is the usual last step, and tends to help. The trouble "
        "lies in the number, not in the model.",
    },
    hint="Each of the 500 estimates is the truth plus noise. Which one was reported?",
    explanation="The folds chose the setting, so they cannot also judge it: the least of 500 "
    "noisy estimates tends to be a lucky one. Report the error on a test set that was put aside.",
)


def _one_feature_error(
    X: np.ndarray, y: np.ndarray, fold: np.ndarray, strength: Callable[..., np.ndarray]
) -> float:
    errors = []
    for held_out in _masks(fold):
        w = y[~held_out] @ X[~held_out]
        j = strength(w, y[held_out] @ X[held_out]).argmax()
        errors.append(np.mean(np.sign(w[j] * X[held_out, j]) != y[held_out]))
    return float(np.mean(errors))


def _noise(n: int, features: int, K: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(n)
    return rng.normal(size=(n, features)).round(3), rng.choice([-1, 1], n), np.arange(n) % K


@code(
    cases=lambda: [  # no two features tie, and no score is 0: the question leaves both open
        (
            np.array([[4.0, 1], [-1, 1], [1, -1], [2, -1]]),
            np.array([1, 1, -1, -1]),
            np.array([0, 1, 0, 1]),
        ),
        _noise(12, 6, 3),
        _noise(20, 30, 4),
        _noise(30, 50, 5),
    ],
    mistakes={
        "The feature is still chosen with all the labels, the held-out ones among them. Choose "
        "it inside the loop, from the training rows.": (
            lambda X, y, fold: _one_feature_error(X, y, fold, lambda w, rest: np.abs(w + rest))
        ),
        "You chose the feature on the held-out rows, which leaks even more. Use the others.": (
            lambda X, y, fold: _one_feature_error(X, y, fold, lambda w, rest: np.abs(rest))
        ),
        "The leak is gone, but so is the absolute value. A feature that points the opposite way "
        "is just as useful.": lambda X, y, fold: _one_feature_error(X, y, fold, lambda w, rest: w),
    },
    hint="Which line reads labels that are held out later? Move it, and give it fewer rows.",
    explanation="Choosing the feature is part of training, so each fold has to choose its own.",
)
def error_without_leak(X: np.ndarray, y: np.ndarray, fold: np.ndarray) -> float:
    errors = []
    for k in np.unique(fold):
        train, held_out = fold != k, fold == k
        j = np.argmax(np.abs(y[train] @ X[train]))
        w = y[train] @ X[train, j]
        errors.append(np.mean(np.sign(w * X[held_out, j]) != y[held_out]))
    return float(np.mean(errors))


scans_in_folds = Choice(
    "scans_in_folds",
    answer="a",
    mistakes={
        "b": "Stratifying reads the labels only to deal the scans out. No fold's classifier "
        "learns anything about a held-out scan from that.",
        "c": "Rescaling learns from data, so inside each fold is exactly where it belongs.",
        "d": "A test set is needed once the folds have been used to choose something. Here there "
        "was one classifier, fixed beforehand. Are its held-out scans really new to it?",
    },
    hint="The claim is about new patients. Did any fold contain a patient who was new?",
    explanation="Each held-out scan has about eight scans of the same patient in the training "
    "set, so the classifier can score by recognising the patient. Keep each patient's scans in "
    "one fold, as `splits.GroupedKFold` of notebook 07 does.",
)
