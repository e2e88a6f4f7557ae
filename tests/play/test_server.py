"""What the page may ask of the server, and what nobody else may."""

import json
import os
import re
import socket
import subprocess
import urllib.request

import pytest

import simulate
from reports.play import server
from reports.play.progress import Progress
from reports.play.state import page_state
from simulate import InputError, Rng
from simulate.engine.position_codec import PositionCodec
from tests.conftest import COMMAND


def data_of(page):
    return json.loads(re.search(r'<script type="application/json">(.*?)</script>', page)[1])


@pytest.fixture
def site():
    game = simulate.play("goofspiel", "random", seat=0, seed=987_654)
    client = server.app_for(game).test_client()
    key = data_of(client.get("/").text)["key"]

    def post(order, headers=(), **asked):
        headers = {"X-Pomsim-Key": key} | dict(headers)
        return client.post(f"/{order}", json={"version": game.version} | asked, headers=headers)

    return game, client, post


def test_an_illegal_or_repeated_request_changes_nothing(site):
    game, client, post = site
    assert post("move", move="bid 3").status_code == 200
    before = repr(game), game.version
    assert post("move", move="bid 4", version=1).status_code == 409
    assert post("undo", version=1).status_code == 409
    for move in ("bid 3", None, ["bid 4"], "<b>"):
        assert "not a legal move" in post("move", move=move).json["error"]
    assert post("review").json == {"error": "A game is reviewed when it is over."}
    assert post("shuffle").status_code == 400
    assert client.get("/undo").status_code == 405
    assert (repr(game), game.version) == before


@pytest.mark.parametrize("depth", [40, 900, 40_000])
def test_deeply_nested_json_is_a_bad_request(site, depth):
    game, client, _ = site
    headers = {"X-Pomsim-Key": data_of(client.get("/").text)["key"]}
    nest = depth * "[" + depth * "]"
    for body in nest, f'{{"version": {game.version}, "move": {nest}}}':
        answer = client.post("/move", data=body, content_type="application/json", headers=headers)
        assert answer.status_code == 400
    assert not game.can_undo


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Pomsim-Key": ""},
        {"X-Pomsim-Key": "é"},
        {"Origin": "http://other.example"},
        {"Host": "other.example"},
    ],
)
def test_another_page_cannot_drive_it(site, headers):
    game, _, post = site
    assert post("move", headers, move="bid 3").status_code in (400, 403)
    assert not game.can_undo


def test_another_page_can_neither_read_nor_frame_it(site):
    _, client, _ = site
    assert client.get("/", headers={"Host": "other.example"}).status_code == 400
    page = client.get("/", headers={"Origin": "http://other.example"})
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert not [name for name, _ in page.headers if name.startswith("Access-Control")]
    assert "987654" not in page.text


@pytest.mark.parametrize(
    "name", ["pompom", "pompeji", "hearts", "kuhn_poker", "goofspiel", "deck_builder"]
)
def test_the_page_is_told_the_same_whatever_its_seat_cannot_know(name):
    game = simulate.play(name, "random", seat=1, seed=1)
    for _ in range(6 if name != "kuhn_poker" else 0):
        game.move(game.legal[0])
    told, codec, states = page_state(game), PositionCodec(game.setup), game.trace.states
    true = [bytes(state) for state in states]
    for step, state in enumerate(states):
        if state.seat == game.seat:
            states[step] = codec.world(codec.draft(state), Rng(step))
    assert true != [bytes(state) for state in states]
    assert page_state(game) == told


def test_the_games_of_a_hint_are_counted_for_this_page_alone(site, monkeypatch):
    monkeypatch.setattr("simulate.experiments.advise.EFFORT", 10_000)
    game, _, post = site
    monkeypatch.setattr(game, "_judge", lambda: "random")
    assert post("progress").json == {"words": "", "part": None}
    assert "That computer player takes over every seat" in post("hint").json["hint"]["sentences"][1]
    assert re.fullmatch(r"Games tried so far: [\d,]+", post("progress").json["words"])
    assert post("progress", {"X-Pomsim-Key": "another"}).status_code == 403


def test_a_review_can_be_cancelled_and_outlasts_the_server(here, monkeypatch):
    monkeypatch.setattr("simulate.experiments.review.experiment._MOST_WORLDS", 20)
    with simulate.play("pig", "hold_at", rules={"goal": 20}, seed=1, out="saved") as game:
        while not game.over:
            game.move(game.legal[-1])
        client = server.app_for(game, threads=1).test_client()
        headers = {"X-Pomsim-Key": data_of(client.get("/").text)["key"]}
        with monkeypatch.context() as patch:
            patch.setattr(game, "_judge", lambda: "hold_at")  # so that it is not solved at once
            patch.setattr(Progress, "part_done", lambda *_: client.post("/cancel", headers=headers))
            stopped = client.post("/review", json={"version": game.version}, headers=headers)
        assert stopped.json == {"is_cancelled": True}
        asked = client.post("/review", json={"version": game.version}, headers=headers)
        page = client.get(asked.json["address"]).text
    with simulate.play("pig", "hold_at", rules={"goal": 20}, seed=1, out="saved") as game:
        client = server.app_for(game).test_client()
        assert "a game reviewed" in page and client.get(asked.json["address"]).text == page
        assert client.get("/review/1").location == "/"


def test_a_busy_port_gets_a_clear_line(site, monkeypatch, capsys):
    app = server.app_for(site[0])
    with socket.create_server((server.HOST, 0)) as ours:
        port = ours.getsockname()[1]
        with pytest.raises(InputError, match=f"http://127.0.0.1:{port}/ is in use"):
            server.listening(app, port)
        monkeypatch.setattr(server, "USUAL_PORT", port)
        other = server.listening(app, None)
    assert other.effective_host == "127.0.0.1" and int(other.effective_port) != port
    assert "gets another port" in capsys.readouterr().err
    other.close()


def test_without_a_browser_the_command_gives_the_address_and_stops_on_ctrl_c(here):
    words = [*COMMAND, "play", "pig", "hold_at", "--port", "0"]
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, text=True, env=_without_browser()
    ) as process:
        try:
            line = next(line for line in process.stderr if "No browser could be started" in line)
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = opener.open(re.search(r"http://127.0.0.1:\d+/", line)[0], timeout=30).read()
            assert data_of(page.decode())["state"]["choices"]
        finally:
            process.terminate()  # which the command takes for Ctrl-C
        assert "The same command goes on" in process.stderr.read()
    assert process.returncode == 0


def _without_browser():
    """With no display, no terminal and no program to be found, Python knows of no browser."""
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "TERM", "BROWSER")
    return {name: value for name, value in os.environ.items() if name not in unset} | {"PATH": ""}
