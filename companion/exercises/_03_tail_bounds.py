"""The questions of notebook 03. The answers are in this file: try them first."""

import numpy as np

from companion.authoring import Choice, Number, Prediction, code
from companion.distributions import gaussian_tail

predict_markov = Prediction(
    "markov",
    "No salary is negative. What is the largest share of people who can earn under a tenth of the "
    "mean salary?",
    right={
        "Nearly everyone": "A few very large salaries can carry the whole mean, while all the "
        "others earn next to nothing. A mean limits how many are far above it, and no more."
    },
    wrong={
        "A tenth of them": "That is the limit for earning over ten times the mean. It does not "
        "work in both directions: a salary has a floor, but no ceiling.",
        "Half of them": "Half lie on each side of the median. The mean is no such divider: what "
        "happens to it when one person's salary grows and grows?",
        "Nine tenths of them": "That takes the tenth away from the whole, as if the rich had to "
        "be many. Could fewer people, each much richer, give the same mean?",
    },
)

predict_soccer = Prediction(
    "soccer",
    "A more cautious team loses 5% of its matches, draws 90% and wins 5%, so σ ≈ 0.32. What share "
    "of its matches end 3σ or more from the mean?",
    right={
        "10%": "3σ is about 0.95. Every win and every loss lies at distance 1, which is further, "
        "and together they make up 5% + 5% of the matches."
    },
    wrong={
        "0.3%": "That is the rule for a Gaussian. Is this variable one? List the results that "
        "lie further than 0.95 from 0.",
        "11%": "That is Chebyshev's bound at 3σ. It is the most that any variable can reach, and "
        "this one need not reach it.",
        "5%": "That counts one tail. A distance from the mean has two sides.",
    },
)

predict_break_the_bound = Prediction(
    "break_the_bound",
    "For the cautious team, the true tail was about 37 times what the Gaussian rule said. You may "
    "choose any distribution and any distance. How large can that factor get?",
    right={
        "There is no limit": "Far from the mean the Gaussian tail shrinks much faster than 1/k², "
        "and a distribution with rare extremes keeps its tail at 1/k²."
    },
    wrong={
        "About 41 at most": "That is the limit at 3σ, where Chebyshev allows 11% and the Gaussian "
        "has 0.27%. But you may choose the distance too.",
        "About 370 at most": "That is 100% against the 0.27% at 3σ. Further out, the Gaussian's "
        "value keeps falling.",
        "About 1,000 at most": "That is the limit at 4σ. What becomes of the two rules at 5σ?",
    },
)

slow_requests = Number(
    "slow_requests",
    answer=40 / 500,
    mistakes={
        "That is a / E[Z], upside down: a probability cannot exceed 1.": 500 / 40,
        "You squared the ratio. Squares belong to Chebyshev, which needs a variance.": 0.08**2,
        "That is the least share of requests that are quicker. The question asks for the slow "
        "ones.": 1 - 40 / 500,
    },
    hint="A response time is never negative, and you know only its mean. Which bound fits?",
    explanation=r"By Markov's inequality, $P[Z \ge 500] \le 40 / 500 = 0.08$.",
)

safe_distance = Number(
    "safe_distance",
    answer=3 / 0.04**0.5,
    mistakes={
        "You used σ where Chebyshev has the variance σ².": (3 / 0.04) ** 0.5,
        "That is a². Take its square root.": 9 / 0.04,
        "That is the distance for a Gaussian, and nothing says that these errors are Gaussian.": (
            3 * 2.0537
        ),
    },
    hint=r"Set Chebyshev's bound $\sigma^2 / a^2$ equal to 0.04, and solve for $a$.",
    explanation=r"$\sigma^2 / a^2 = 0.04$ gives $a = \sigma / \sqrt{0.04} = 3 / 0.2 = 15$. "
    "A Gaussian would need only about 6.2: that is the price of assuming nothing.",
)


@code(
    cases=[(0.25, 1.0), (4.0, 5.0), (0.2, 0.9), (9.0, 2.0), (0.0, 0.5)],
    mistakes={
        "You used σ where the bound has the variance σ².": lambda v, a: min(1, v**0.5 / a**2),
        "You squared the variance. It is σ² already.": lambda v, a: min(1, v**2 / a**2),
        "You divided by a. Chebyshev is Markov for the squared distance, so it divides by a².": (
            lambda v, a: min(1, v / a)
        ),
        "Your formula is right, but for a small a it exceeds 1, and no probability does. "
        "Return the smaller of the two.": lambda v, a: v / a**2,
    },
    hint="One division, and `min` to keep the result a probability.",
    explanation="Where the ratio exceeds 1, the bound 1 is better and always true.",
)
def chebyshev_bound(variance: float, a: float) -> float:
    return min(1.0, variance / a**2)


def _distance(values: np.ndarray, p: np.ndarray) -> np.ndarray:
    return np.abs(values - p @ values)


@code(
    cases=[
        (np.array([0.0, 2.0, 4.0]), np.array([0.25, 0.5, 0.25]), 1.5),
        (np.array([0.0, 2.0, 4.0]), np.array([0.25, 0.5, 0.25]), 2.0),
        (np.array([0.0, 1.0, 8.0]), np.array([0.625, 0.25, 0.125]), 2.0),
        (np.array([-3.0, 1.0, 2.0, 6.0]), np.array([0.125, 0.5, 0.25, 0.125]), 0.5),
    ],
    mistakes={
        "You counted one tail only. Z can also land a or more below its mean.": (
            lambda z, p, a: p[z - p @ z >= a].sum()
        ),
        "You measured the distance from 0. Measure it from the mean.": (
            lambda z, p, a: p[np.abs(z) >= a].sum()
        ),
        "A value at a distance of exactly a belongs to the tail: use >=, not >.": (
            lambda z, p, a: p[_distance(z, p) > a].sum()
        ),
        "Your mean ignores the probabilities. Weight each value by its own.": (
            lambda z, p, a: p[np.abs(z - z.mean()) >= a].sum()
        ),
    },
    hint="Find the mean, make a boolean mask of the values far from it, and sum `p[mask]`.",
    explanation="The mean is a weighted sum, and the absolute value covers both tails.",
)
def exact_tail(values: np.ndarray, p: np.ndarray, a: float) -> float:
    mean = np.sum(p * values)
    return p[np.abs(values - mean) >= a].sum()


three_sigma_alarm = Choice(
    "three_sigma_alarm",
    answer="c",
    mistakes={
        "a": "More days would pin down the mean and σ better, but two years do that well enough. "
        "Even with both known exactly, the step from 3σ to 0.3% is unfounded.",
        "b": "Markov's inequality does not apply to a variable that can be negative, and the "
        "report does not use it. Where does its 0.3% come from?",
        "d": f"Both tails are already counted: a Gaussian has {gaussian_tail(3) / 2:.2%} on each "
        "side. The trouble starts before that.",
    },
    hint="For which distributions is 3σ known to mean 0.3%?",
    explanation="The 0.3% holds for a Gaussian, and the report never shows that the errors are "
    "one. From σ alone, Chebyshev allows 1/9 of the days: about 40 a year, not one.",
)

thermometer_average = Choice(
    "thermometer_average",
    answer="a",
    mistakes={
        "b": "Chebyshev's inequality holds for any shape. It needs only a variance.",
        "c": "That is a condition of Markov's inequality. Chebyshev's squares the distance first, "
        "so signs do not matter.",
        "d": "The average has variance 1/10,000, and dividing by 0.1² gives 1%. The arithmetic is "
        "right. From what does Chebyshev measure the distance?",
    },
    hint="Notebook 02 gave an estimator two separate faults. Which of them does averaging cure?",
    explanation="Chebyshev puts the average near its own expectation. A thermometer that reads 1 "
    "degree too high is biased, and 10,000 readings then give a precise wrong temperature.",
)
