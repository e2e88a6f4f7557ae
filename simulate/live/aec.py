"""One game of an environment, behind PettingZoo's interface for agents that take turns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import AECEnv

from simulate.core.errors import InputError, unknown
from simulate.engine.wording import position_text
from simulate.experiments.shared.request import GameName
from simulate.live.environment import Environment, Seat, Step

RENDER_MODES = "ansi", "human"


class TurnByTurn(AECEnv, EzPickle):
    """A game has a view only for the seat that decides. So the others keep the last that they had.

    As with PettingZoo's own games, a copy or a pickle is a new environment with the same arguments.
    """

    def __init__(
        self,
        game: GameName,
        lineup: Sequence[Seat],
        render_mode: str | None,
        options: Mapping[str, Any],
    ) -> None:
        EzPickle.__init__(self, game, lineup, render_mode, options)
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render_mode", str(render_mode), RENDER_MODES)
        self._game = inner = Environment(game, lineup, 1, "fixed", options, restarts=False)
        self.render_mode, name = render_mode, inner._setup.game.name
        self.metadata = {"name": name, "render_modes": [*RENDER_MODES], "is_parallelizable": False}
        self.observation_names, self.action_names = inner.observation_names, inner.action_names
        self._seats = {f"player_{seat}": seat for seat in inner._yours}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self._seen: dict[str, NDArray[np.float32]] = {}
        self.action_spaces = {a: spaces.Discrete(len(self.action_names)) for a in self._seats}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}

    def _new_observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(-np.inf, np.inf, (len(self.observation_names),), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.action_names),), np.int8),
        )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        step = self._game.reset(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._seen = dict.fromkeys(self.agents, np.zeros_like(step.observations[0]))
        self._take_in(step)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise InputError("No game is under way. Call reset().")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            self._take_in(self._game.step(action))

    def _take_in(self, step: Step) -> None:
        is_done, is_cut_off = bool(step.done[0]), bool(step.truncated[0])
        self.rewards = {agent: float(step.rewards[0, seat]) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, is_done and not is_cut_off)
        self.truncations = dict.fromkeys(self.agents, is_cut_off)
        self.infos = {
            agent: {"score": int(step.scores[0, seat])} if is_done else {}
            for agent, seat in self._seats.items()
        }
        self._accumulate_rewards()  # all come at the end, so there are none to clear before
        self._legal = step.legal[0].astype(np.int8)
        if is_done:
            self.agent_selection = self.agents[0]
        else:
            self.agent_selection = f"player_{step.seats[0]}"
            self._seen[self.agent_selection] = step.observations[0]
        if self.render_mode == "human":
            self.render()

    def _require_dealt(self) -> None:
        if not self._seen:
            raise InputError("No game has been dealt. Call reset().")

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        self._require_dealt()
        mask = self._legal.copy() if agent == self.agent_selection else np.zeros_like(self._legal)
        return {"observation": self._seen[agent].copy(), "action_mask": mask}

    def render(self) -> str | None:
        """The whole table as text, with all that is hidden from the agents."""
        self._require_dealt()
        text = position_text(self._game._setup, self._game._state(0))
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""
