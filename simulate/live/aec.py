"""One game of an environment, behind PettingZoo's interface for agents that take turns."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, Self

import numpy as np
from gymnasium import logger, spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from simulate.core.errors import InputError, unknown
from simulate.engine.wording import position_text
from simulate.experiments.shared.request import GameName
from simulate.live.environment import Environment, Seat, Step

RENDER_MODES = "ansi", "human"


class TurnByTurn(AECEnv):
    """A copy or a pickle goes on from the same position, independently."""

    def __init__(
        self,
        game: GameName,
        lineup: Sequence[Seat],
        render_mode: str | None,
        options: Mapping[str, Any],
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render_mode", str(render_mode), RENDER_MODES)
        self._game = inner = Environment(game, lineup, 1, "fixed", options, restarts=False)
        self.render_mode, name = render_mode, inner.setup.game.name
        self.metadata = {"name": name, "render_modes": [*RENDER_MODES], "is_parallelizable": False}
        self.observation_names, self.action_names = inner.observation_names, inner.action_names
        self._seats = {f"player_{seat}": seat for seat in inner.your_seats}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self._step: Step | None = None  # the latest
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
        self._step = step
        self.agent_selection = self.agents[0] if is_done else f"player_{step.seats[0]}"
        if self.render_mode == "human":
            self.render()

    def _require_dealt(self) -> Step:
        if not self._step:
            raise InputError("No game has been dealt. Call reset().")
        return self._step

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self._require_dealt()
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        self._require_dealt()
        return super().last(observe)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """What its seat sees now. The mask is empty unless it is to move."""
        step = self._require_dealt()
        if agent not in self._seats:
            raise unknown("agent", str(agent), self.possible_agents)
        seat, mask = self._seats[agent], step.legal[0].astype(np.int8)
        if seat == step.seats[0] and not step.done[0]:
            return {"observation": step.observations[0].copy(), "action_mask": mask}
        return {"observation": self._game.seen_by(seat), "action_mask": np.zeros_like(mask)}

    @property
    def warnings(self) -> list[dict[str, str]]:
        """As in `simulate.env`."""
        return self._game.warnings

    def render(self) -> str | None:
        """The whole table as text, with all that is hidden from the agents."""
        self._require_dealt()
        if self.render_mode is None:
            logger.warn('render() needs a mode, as in pettingzoo_env(game, render_mode="ansi").')
            return None
        state = self._game.state_of(0)
        text = position_text(self._game.setup, state)
        if state._unfinished:
            text += "\nThe game is stopped at its limit of steps"
        elif not state.over:
            text += f"\nplayer_{state.seat} is to move"
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def __copy__(self) -> Self:
        """A shallow copy would share the game with its original."""
        return deepcopy(self)

    def close(self) -> None:
        """There is nothing to release."""
