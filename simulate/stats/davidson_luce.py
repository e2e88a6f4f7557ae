"""The Davidson-Luce model of who wins at a table, fitted to tallies by line-up.

A set of slots shares the win with probability proportional to exp(mean strength of the set + a
tie parameter for its size). This is an exponential family whose sufficient statistics are the
win shares and the number of winners, which is why the tallies are all that it needs.

The parameters are each entrant's strength, then the tie parameters for two or more winners.
"""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

WIN_UNITS = 60
ELO_PER_STRENGTH = 400 / math.log(10)
# A normal prior with a standard deviation of 600 Elo: it weighs less than half a close game.
_PRIOR_PRECISION = (ELO_PER_STRENGTH / 600) ** 2
_MOST_STEPS = 200


class DavidsonLuce:
    """The tallies in units of games, and the parameter that each of their columns informs."""

    def __init__(
        self,
        lineups: Integers,
        deals: Integers,
        totals: Integers,
        products: Integers,
        entrants: int,
        win_units: int,
    ) -> None:
        self.seats = seats = lineups.shape[1]
        self.entrants, self.size = entrants, entrants + seats - 1
        self.deals = deals.astype(np.float64)
        self.games = seats * self.deals

        # The count of games with one winner follows from the other counts.
        kept = np.delete(np.arange(2 * seats), seats)
        units = np.where(kept < seats, win_units, 1)
        self.totals: Floats = totals[:, kept] / units
        self.products: Floats = products[:, kept][:, :, kept] / np.outer(units, units)
        self.outcomes = _outcomes(seats)[:, kept]
        ties = np.tile(np.arange(entrants, self.size), (len(lineups), 1))
        self.columns = np.hstack([lineups.astype(np.int64), ties])

        # Results say nothing about the mean strength, which the prior puts at zero. Pinning it
        # there firmly changes no estimate, and keeps the equations well conditioned.
        self.prior = _PRIOR_PRECISION * np.eye(self.size)
        self.prior[:entrants, :entrants] += self.games.sum() / entrants**2

    def strengths(self) -> tuple[Floats, Floats]:
        """Log-odds strengths, relative to their win-weighted mean, and their variances.

        These are sandwich variances that treat deals as units, of which there must be at least one.
        """
        entrants, parameters = self.entrants, self._most_probable_parameters()
        means, information = self._moments(parameters)

        # Residuals cannot show an outcome that never happened, so each parameter is granted one
        # more surprising game. One with less information than that keeps its posterior variance.
        unseen = np.minimum(information.diagonal() + _PRIOR_PRECISION, 1)
        # The prior's pull is a bias, and matters for an entrant whom only the prior keeps finite.
        pull = _PRIOR_PRECISION * parameters
        noise = self._residual_products(means) + np.diag(unseen + pull**2)

        wins = self._by_parameter(self.totals)[:entrants]
        weights = wins / wins.sum()
        values = parameters[:entrants] - weights @ parameters[:entrants]
        influence = np.linalg.inv(information + self.prior)[:entrants]
        influence -= weights @ influence
        # The anchor's weights are measured too, and move with the same residuals.
        influence[:, :entrants] -= values / wins.sum()
        return values, np.maximum(((influence @ noise) * influence).sum(axis=1), 0)

    def _most_probable_parameters(self) -> Floats:
        """The posterior mode, by Newton's method."""
        parameters = np.zeros(self.size)
        for _ in range(_MOST_STEPS):
            means, information = self._moments(parameters)
            gradient = self._by_parameter(self.totals - self.games[:, None] * means)
            gradient -= self.prior @ parameters
            step = np.linalg.solve(information + self.prior, gradient).astype(np.float64)
            swing = np.ptp(self._log_odds(step), axis=1).max()
            if swing < 1e-9 or gradient @ step < 1e-10:
                break
            # Curvature changes by at most exp(swing) along the step, so this damping always
            # climbs, and no line search has to compare two huge, nearly equal likelihoods.
            parameters += step * math.log1p(swing) / swing
        return parameters

    def _moments(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The expected tallies of one game of each line-up, and the information in all games."""
        log_odds = self._log_odds(parameters)
        chances = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        means = chances @ self.outcomes
        deviations = self.outcomes - means[:, None, :]
        weighted = deviations * (self.games[:, None] * chances)[:, :, None]
        return means, self._by_parameter_pair(weighted.transpose(0, 2, 1) @ deviations)

    def _residual_products(self, means: Floats) -> Floats:
        """The sum over deals of the outer product of observed minus expected tallies."""
        expected = self.seats * means
        cross = self.totals[:, :, None] * expected[:, None, :]
        square = self.deals[:, None, None] * expected[:, :, None] * expected[:, None, :]
        return self._by_parameter_pair(self.products - cross - cross.transpose(0, 2, 1) + square)

    def _by_parameter(self, by_lineup: Floats) -> Floats:
        """Add up each line-up's columns under the parameters that they inform."""
        sums = np.zeros(self.size)
        np.add.at(sums, self.columns, by_lineup)
        return sums

    def _by_parameter_pair(self, by_lineup: Floats) -> Floats:
        sums = np.zeros((self.size, self.size))
        np.add.at(sums, (self.columns[:, :, None], self.columns[:, None, :]), by_lineup)
        return sums

    def _log_odds(self, parameters: Floats) -> Floats:
        log_odds: Floats = parameters[self.columns] @ self.outcomes.T
        return log_odds


def _outcomes(seats: int) -> Floats:
    """For each possible set of winners: the win shares, then a flag for how many they are."""
    winners = np.array(list(product((0, 1), repeat=seats))[1:])
    counts = winners.sum(axis=1)
    return np.hstack([winners / counts[:, None], np.eye(seats)[counts - 1]])
