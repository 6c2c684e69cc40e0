"""The predictions of notebook 11. The answers are in this file: try them first."""

from companion.exercises._choice import Prediction

Prediction(
    "own_scores",
    "A score has an AUC of 0.94 for finding malignant tumours. You keep the scores, but name "
    "benign as the positive class. What is the AUC now?",
    right={
        "About 0.06": "Every pair that was in the right order is now in the wrong one, so the AUC "
        "becomes 1 − 0.94. A tool that guessed the positive class could hand you either number."
    },
    wrong={
        "Still 0.94": "That would hold if you also reversed the scores. As they are, which class "
        "do the high ones point to?",
        "About 0.50": "That is the AUC of scores that know nothing. These still separate the two "
        "classes as well as before.",
        "It depends on the class sizes": "Precision does. The AUC is a share of pairs, and each "
        "pair has one tumour of each class, however many there are.",
    },
)

Prediction(
    "own_regression",
    "For these cars a parabola clearly beats a straight line. What does the validation error do "
    "from degree 2 to degree 7?",
    right={
        "It stays nearly level": "Some 300 rows pin down eight coefficients almost as well as "
        "three, and there is little left to gain. With so many near ties, the folds pick the winner."
    },
    wrong={
        "It climbs steeply": "It does with 20 rows, where a few more coefficients can chase the "
        "noise. How many rows are there for each coefficient here?",
        "It falls at every step": "The training error does that. Held-out rows reward a new "
        "coefficient only if it finds something real.",
        "It has one sharp dip": "That would need one true degree, with both its neighbours far "
        "worse. What does one coefficient too many cost, with hundreds of rows?",
    },
)
