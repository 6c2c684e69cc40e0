"""The Gaussian in one and in two dimensions, each beside a sample from it."""

import math

import numpy as np
from matplotlib.figure import Figure

from companion.authoring import Slider, Steps, Update, explorer, marks, theme
from companion.distributions import gaussian_density

_SIZES = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000]


@explorer(
    mu=Slider(-3, 3, 0, step=0.1, label="mean μ"),
    sigma=Slider(0.5, 3, 1, step=0.1, label="std. dev. σ"),
    k=Slider(0.1, 4, 1, step=0.1, label="within k · σ"),
    n=Steps(_SIZES, 200, label="sample size n"),
    presets={
        "Within 1σ": {},
        "Within 2σ": {"k": 2},
        "Within 3σ": {"k": 3},
        "Twice as wide": {"sigma": 2},
        "Ten draws": {"n": 10},
    },
)
def gaussian(figure: Figure, rng: np.random.Generator) -> Update:
    """How much of a Gaussian lies within k standard deviations of its mean?"""
    noise = rng.standard_normal(max(_SIZES))  # like all grids here, in units of σ from μ
    edges, curve, ks = np.linspace(-5, 5, 21), np.linspace(-5, 5, 121), np.linspace(0, 4, 201)
    bell, rule = figure.subplots(1, 2, width_ratios=[1.5, 1])
    bell.set(title="A Gaussian and a sample from it", xlabel="value x", ylabel="density")
    bell.set(xlim=(-7, 7), ylim=(0, 0.95))
    inside = marks.band(bell, {"color": theme.LIGHT}, alpha=1, label="area within μ ± kσ")
    histogram = marks.line(bell, theme.ESTIMATE, linewidth=2, label="sample")
    density = marks.line(bell, theme.TRUTH, label="density")
    gone = marks.outside(bell, theme.ESTIMATE)
    bell.legend(ncols=3, loc="upper center", columnspacing=1, handlelength=1.2)

    rule.set(title="Share within μ ± kσ", xlabel="k", xlim=(0, 4.1), ylim=(0, 1.05))
    rule.plot(ks, [_within(k) for k in ks], label="exact", **theme.TRUTH)
    share = marks.line(rule, theme.ESTIMATE, linewidth=2, label="in the sample")
    place, point = marks.vertical(rule), marks.points(rule, theme.TRUTH, markersize=10)
    rule.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    rule.legend(loc="lower right")
    for k, text in {1: "68%", 2: "95%", 3: "99.7%"}.items():
        rule.plot(k, _within(k), "o", color=theme.BLACK, markersize=6)
        theme.label(rule, k + 0.12, _within(k) - 0.12, text, theme.TRUTH)

    def update(mu: float, sigma: float, k: float, n: int) -> str:
        heights = np.histogram(noise[:n], edges)[0] / (n * sigma * 0.5)
        steps = mu + sigma * edges
        histogram.set_data(np.repeat(steps, 2), np.r_[0, np.repeat(heights, 2), 0])
        gone((steps[1:] + steps[:-1])[heights > 0] / 2, heights[heights > 0])
        density.set_data(mu + sigma * curve, gaussian_density(curve) / sigma)
        near = np.linspace(-k, k, 81)
        inside(mu + sigma * near, 0, gaussian_density(near) / sigma)
        distances = np.sort(np.abs(noise[:n]))
        share.set_data(ks, np.searchsorted(distances, ks) / n)
        place(k)
        point.set_data([k], [_within(k)])
        count, digits = np.searchsorted(distances, k), 1 if k <= 3 else 3
        return (
            f"{_within(k):.{digits}%} of the probability lies within {k:g}σ of the mean, from "
            f"{mu - k * sigma:z.2f} to {mu + k * sigma:z.2f}. So do {count:,} of the {n:,} draws, "
            f"or {count / n:.{digits}%}."
        )

    return update


def _within(k: float) -> float:
    return math.erf(k / math.sqrt(2))


@explorer(
    rho=Slider(-0.95, 0.95, 0, step=0.05, label="correlation ρ"),
    sigma1=Slider(0.5, 1.6, 1, step=0.1, label="std. dev. σ₁"),
    sigma2=Slider(0.5, 1.6, 1, step=0.1, label="std. dev. σ₂"),
    presets={
        "Σ = I": {},
        "ρ = 0.9": {"rho": 0.9},
        "Stretched, yet independent": {"sigma1": 1.6, "sigma2": 0.6},
        "ρ = −0.9": {"rho": -0.9},
    },
)
def bivariate_gaussian(figure: Figure, rng: np.random.Generator) -> Update:
    """What does each entry of the covariance matrix do to a cloud of points?"""
    noise = rng.standard_normal((2, 400))
    angles = np.r_[np.linspace(0, 2 * np.pi, 61), np.nan]
    circles = np.hstack(
        [radius * np.array([np.cos(angles), np.sin(angles)]) for radius in (1, 2, 3)]
    )
    grid, edges = np.linspace(-5, 5, 101), np.linspace(-4.5, 4.5, 19)
    cloud, alone, matrix = figure.subplots(1, 3, width_ratios=[1.25, 1, 0.8])
    cloud.set(title="Contours and 400 draws", xlabel="X₁", ylabel="X₂", aspect="equal")
    cloud.set(xlim=(-5, 5), ylim=(-5, 5), xticks=range(-4, 5, 2), yticks=range(-4, 5, 2))
    draws = marks.points(cloud, theme.ESTIMATE, markersize=4, markeredgewidth=0, alpha=0.7)
    contours, gone = (
        marks.line(cloud, theme.TRUTH, linewidth=1.5),
        marks.outside(cloud, theme.ESTIMATE),
    )
    alone.set(title="X₁ on its own", xlabel="X₁", ylabel="density", xlim=(-5, 5), ylim=(0, 1))
    alone.set_xticks(range(-4, 5, 2))
    histogram, density = (
        marks.line(alone, theme.ESTIMATE, linewidth=2),
        marks.line(alone, theme.TRUTH),
    )
    matrix.set(title="Covariance matrix Σ", xlim=(-0.8, 1.8), ylim=(1.9, -0.9))
    matrix.set_axis_off()
    for side, inward in ((-0.7, 0.15), (1.7, -0.15)):
        matrix.plot(
            [side + inward, side, side, side + inward], [-0.55, -0.55, 1.4, 1.4], **theme.TRUTH
        )
    entries = {}
    for (i, j), name in np.ndenumerate(np.array([["σ₁²", "ρσ₁σ₂"], ["ρσ₁σ₂", "σ₂²"]])):
        x = 1.1 * j - 0.05
        matrix.text(x, i - 0.27, name, ha="center", color=theme.GREY)
        entries[i, j] = matrix.text(x, i + 0.07, "", ha="center", size=19, animated=True)

    def update(rho: float, sigma1: float, sigma2: float) -> str:
        between = rho * sigma1 * sigma2
        covariance = np.array([[sigma1**2, between], [between, sigma2**2]])
        mix = np.linalg.cholesky(covariance)  # turns independent noise into noise with this Σ
        x = mix @ noise
        draws.set_data(*x)
        gone(*x)
        contours.set_data(*(mix @ circles))
        heights = np.histogram(noise[0], edges)[0] / (noise.shape[1] * sigma1 * 0.5)
        histogram.set_data(np.repeat(sigma1 * edges, 2), np.r_[0, np.repeat(heights, 2), 0])
        density.set_data(grid, gaussian_density(grid, sigma=sigma1))
        for place, text in entries.items():
            text.set_text(f"{covariance[place]:z.2f}".replace("-", "−"))
        relation = "move together" if rho > 0 else "move against each other"
        return (
            f"X₁ and X₂ {relation if rho else 'are independent'}: their covariance is "
            f"{between:z.2f}. X₁ has variance {sigma1**2:.2f}, X₂ has {sigma2**2:.2f}, and "
            f"X₁ + X₂ has {covariance.sum():.2f}. The sample's correlation is "
            f"{np.corrcoef(*x)[0, 1]:z.2f}."
        )

    return update
