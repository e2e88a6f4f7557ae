"""A yardstick for `learn`: self-play actor-critic in PyTorch, on `simulate.env`.

It has the network of `simulate.learning.network`. An action's traits are one embedding, which is
what they add up to where they never change, as in Hearts. It rates only the legal actions, and runs
the network forwards once for each decision: the update uses the graph from play.
"""

import time
from typing import Any

import torch
from torch import nn

import simulate
from simulate.learning.tape import NARROW, WIDE
from simulate.live.environment import Step

GAMES_AT_ONCE, STEPS_AN_UPDATE = 512, 8
FORESIGHT, ENTROPY, RATE = 0.9, 0.01, 1e-3
POINTS_UNIT = 10.0
_ILLEGAL = -1e9  # a logit


class Network(nn.Module):
    def __init__(self, inputs: int, actions: int, players: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(inputs, WIDE, bias=False), nn.Linear(WIDE, NARROW)
        self.prospects = nn.Linear(NARROW, 2 * players, bias=False)
        self.traits = nn.Parameter(0.1 * torch.randn(actions, NARROW))
        self.scorer = nn.Parameter(0.1 * torch.randn(NARROW))
        self.direct = nn.Parameter(torch.zeros(actions, NARROW))

    def forward(self, observations: Any, legal: Any) -> tuple[Any, Any]:
        """Log chances by action, and [game, wins or points, seat from the deciding one on]."""
        context = self.second(self.first(observations).relu())
        summary = context.relu()
        games, actions = legal.nonzero(as_tuple=True)
        hidden = (context.index_select(0, games) + self.traits.index_select(0, actions)).relu()
        by_traits = torch.full(legal.shape, _ILLEGAL).index_put(
            (games, actions), hidden @ self.scorer
        )
        wins, points = self.prospects(summary).chunk(2, dim=1)
        logits = by_traits + summary @ self.direct.T
        return logits.log_softmax(dim=1), torch.stack([wins.sigmoid(), points], dim=1)


class Learner:
    def __init__(self, game: str) -> None:
        self.env = env = simulate.env(game, games=GAMES_AT_ONCE, seed=1)
        self.network = Network(len(env.observation_names), len(env.action_names), env.players)
        self.optimiser = torch.optim.Adam(self.network.parameters(), RATE)
        self.step, self.sign = env.reset(), env.setup.outcome.sign

    def _think(self) -> tuple[Any, Any, Any]:
        """Log chances, the prospects by seat, and the deciding seats."""
        step, players = self.step, self.env.players
        chances, prospects = self.network(*map(torch.from_numpy, (step.observations, step.legal)))
        seats = torch.from_numpy(step.seats)[:, None, None].expand(-1, 2, 1)
        return chances, prospects.gather(2, (torch.arange(players) - seats) % players), seats

    def _results(self, step: Step) -> Any:
        points = torch.from_numpy(step.scores) * self.sign / POINTS_UNIT
        return torch.stack([torch.from_numpy(step.rewards), points], dim=1)

    def update(self) -> None:
        history = []
        for _ in range(STEPS_AN_UPDATE):
            chances, prospects, seats = self._think()
            running = chances.detach().exp().cumsum(dim=1)
            # Several times quicker than torch.multinomial.
            actions = torch.searchsorted(
                running, (1 - torch.rand(len(running), 1)) * running[:, -1:]
            )
            self.step = self.env.step(actions[:, 0].numpy())
            history.append((chances, prospects, seats, actions, self.step))
        with torch.no_grad():
            target = self._think()[1]
        loss = torch.zeros(())
        for chances, prospects, seats, actions, after in reversed(history):
            done = torch.from_numpy(after.done)[:, None, None]
            errors = torch.where(done, self._results(after), target) - prospects
            advantages = errors.detach().gather(2, seats).sum(dim=1)
            entropy = -(chances.exp() * chances).sum()
            gain = (advantages * chances.gather(1, actions)).sum() + ENTROPY * entropy
            loss = loss + errors.square().sum() / self.env.players - gain
            target = (prospects + FORESIGHT * errors).detach()
        self.optimiser.zero_grad()
        (loss / (GAMES_AT_ONCE * STEPS_AN_UPDATE)).backward()
        self.optimiser.step()


def decisions_per_second(game: str, seconds: float, threads: int) -> float:
    """Compiling, and a first update that warms up, are not timed."""
    torch.set_num_threads(threads)
    torch.manual_seed(1)
    learner = Learner(game)
    learner.update()
    updates, began = 0, time.perf_counter()
    while not updates or time.perf_counter() - began < seconds:
        learner.update()
        updates += 1
    return updates * GAMES_AT_ONCE * STEPS_AN_UPDATE / (time.perf_counter() - began)
