"""The game as a web page, for this machine's browser alone."""

import errno
import secrets
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from flask import Flask, Response, abort, request
from waitress.server import create_server

import reports
from reports import palette
from reports.names import renamed
from reports.play.rules import rules_of
from reports.play.state import hint_state, page_state
from reports.templating import TEMPLATES
from reports.terminal.progress import say
from reports.wording import visible
from simulate.core.errors import Fault, InputError, PomsimError
from simulate.core.settings import whole_number

if TYPE_CHECKING:
    from simulate import LiveGame

HOST, USUAL_PORT = "127.0.0.1", 8765
_KEY_HEADER = "X-Pomsim-Key"
_BAD, _FORBIDDEN, _MISSING, _STALE, _FAILED = 400, 403, 404, 409, 500
_GUARDS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src "
    "'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Site:
    """Another page cannot read ours, and so cannot learn the key that every request must bring."""

    def __init__(self, game: "LiveGame", workers: dict[str, Any]) -> None:
        self._game, self._workers = game, workers
        self._key, self._lock = secrets.token_urlsafe(), threading.Lock()
        self._reviews: dict[int, str] = {}  # by the version of the game
        self._orders: dict[str, Callable[[Any], Any]] = {
            "move": lambda asked: game.move(self._named(asked.get("move"))),
            "undo": lambda asked: game.undo(),
            "new": lambda asked: game.new_game(),
            "again": lambda asked: game.same_deal(),
            "hint": lambda asked: {"hint": hint_state(game.hint(**workers))},
            "review": lambda asked: {"address": self._reviewed()},
        }

    def _named(self, move: object) -> str:
        """The page has the names with their control characters spelled out."""
        return next((name for name in self._game.legal if visible(name) == move), str(move))

    def page(self) -> str:
        setup = self._game.setup
        with self._lock:
            data = {
                "key": self._key,
                "layout": renamed(setup.layout, {}),
                "state": page_state(self._game),
            }
        return TEMPLATES.get_template("play/page.html").render(
            title=visible(setup.game.title),
            family=setup.game.family,
            palette=palette,
            rules=rules_of(setup),
            data=data,
        )

    def order(self, name: str) -> Any:
        is_own = request.origin in (None, request.host_url.rstrip("/"))
        key = request.headers.get(_KEY_HEADER, "")
        if not (is_own and secrets.compare_digest(key.encode(), self._key.encode())):
            abort(_FORBIDDEN)
        asked = request.get_json()
        if name not in self._orders or not isinstance(asked, dict):
            abort(_BAD)
        with self._lock:
            # A request names the state that it answers, so one that is sent twice finds another.
            if asked.get("version") != self._game.version:
                return {"state": page_state(self._game)}, _STALE
            try:
                return self._orders[name](asked) or {"state": page_state(self._game)}
            except InputError as error:
                return {"error": visible(str(error), multiline=True)}, _BAD
            except PomsimError as error:
                say(f"Error: {error}")
                # A fault's own words may give concealed cards away.
                what = (
                    "A strategy or a rule has failed" if isinstance(error, Fault) else "That failed"
                )
                return {"error": f"{what}. The terminal says why."}, _FAILED

    def _reviewed(self) -> str:
        version = self._game.version
        if version not in self._reviews:
            result = self._game.review(out=True if self._game.folder else None, **self._workers)
            self._reviews[version] = reports.page(result)
            if result.folder:
                say(f"Report: {reports.write(result)}")
        return f"/review/{version}"

    def review(self, version: int) -> str:
        return self._reviews.get(version) or abort(_MISSING)


def _guarded(response: Response) -> Response:
    response.headers.update(_GUARDS)
    return response


def app_for(game: "LiveGame", **workers: Any) -> Flask:
    site, app = _Site(game, workers), Flask(__name__, static_folder=None)
    # Any other name that leads here belongs to a site that has pointed its own at this machine.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=100_000)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.get("/")(site.page)
    app.get("/review/<int:version>")(site.review)
    app.post("/<name>")(site.order)
    app.after_request(_guarded)
    return app


def listening(app: Flask, port: int | str | None) -> Any:
    """Without a port: the usual one, or any other if that is busy."""
    number = USUAL_PORT if port is None else whole_number("port", port, 0, 65_535)
    try:
        return create_server(app, host=HOST, port=number, clear_untrusted_proxy_headers=True)
    except OSError as error:
        why = (
            "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        )
        if port is not None:
            raise InputError(f"http://{HOST}:{number}/ {why}. Choose another --port.") from None
        say(f"http://{HOST}:{number}/ {why}, so this game gets another port.")
        return listening(app, 0)


def _open_browser(address: str) -> None:
    if not webbrowser.open(address):
        say(f"No browser could be started. Open {address} in one, or use --terminal.")


def serve(
    game: "LiveGame",
    *,
    port: int | str | None = None,
    browser: bool = True,
    threads: int | str | None = None,
) -> None:
    """Show a game from `simulate.play` in the browser, until Ctrl-C."""
    server = listening(app_for(game, threads=threads), port)
    address = f"http://{HOST}:{server.effective_port}/"
    saved = ", and every move is saved" if game.folder else ""
    say(f"{game.setup.game.title} is at {address}\nCtrl-C stops it{saved}.")
    if browser:
        threading.Thread(target=_open_browser, args=(address,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
