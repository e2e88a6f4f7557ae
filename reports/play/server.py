"""The game as a web page, for this machine's browser alone."""

import errno
import secrets
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from flask import Flask, Response, abort, redirect, request
from waitress.server import create_server

from reports import palette
from reports.names import renamed
from reports.pages.shipped_guide import guide_page
from reports.play.progress import Progress
from reports.play.reviews import Reviews
from reports.play.rules import rules_of
from reports.play.state import hint_state, page_state
from reports.telling.faces import with_faces
from reports.templating import TEMPLATES
from reports.terminal.progress import say
from reports.wording import visible
from simulate.core.errors import Fault, InputError, PomsimError
from simulate.core.listener import listening as reporting_to
from simulate.core.parsing import is_too_deep, whole_number
from simulate.experiments.guide.shipped import shipped_guide
from simulate.kit.glossary import glossary_of

if TYPE_CHECKING:
    from simulate import LiveGame

HOST, USUAL_PORT = "127.0.0.1", 8765
_KEY_HEADER = "X-Pomsim-Key"
_BAD_REQUEST, _FORBIDDEN, _NOT_FOUND, _CONFLICT, _SERVER_ERROR = 400, 403, 404, 409, 500
_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src "
    "'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Site:
    """The page, and the commands that it sends.

    Every command must bring a secret key that is written in the page. Another site cannot read
    the page, and so cannot make moves.
    """

    def __init__(self, game: "LiveGame", workers: dict[str, Any]) -> None:
        self._game = game
        self._key, self._lock = secrets.token_urlsafe(), threading.Lock()
        self._reviews, self._progress = Reviews(game, workers), Progress()
        self._commands: dict[str, Callable[[Any], Any]] = {
            "move": lambda body: game.move(self._legal_name(body.get("move"))),
            "undo": lambda body: game.undo(),
            "new": lambda body: game.new_game(),
            "again": lambda body: game.same_deal(),
            "hint": self._watched(lambda: {"hint": hint_state(game, game.hint(**workers))}),
            "review": self._watched(lambda: {"address": f"/review/{self._reviews.make()}"}),
            "back": lambda body: game.play_on(body.get("step"), body.get("game")),
        }

    def _watched(self, work: Callable[[], Any]) -> Callable[[Any], Any]:
        """A command that changes nothing and takes a while. The page can follow and cancel it."""

        def command(body: Any) -> Any:
            self._progress = Progress()
            try:
                with reporting_to(self._progress):
                    return work()
            except KeyboardInterrupt:  # a real one goes to the main thread, and never to this
                return {"is_cancelled": True}

        return command

    def _legal_name(self, move: object) -> str:
        """The legal move that is meant. The page has control characters spelled out."""
        return next((name for name in self._game.legal if visible(name) == move), str(move))

    def page(self) -> str:
        setup = self._game.setup
        with self._lock:
            data = {
                "key": self._key,
                "layout": renamed(with_faces(setup.layout, glossary_of(setup)), {}),
                "state": page_state(self._game),
            }
        return TEMPLATES.get_template("play/page.html").render(
            title=visible(setup.game.title),
            family=setup.game.look.pages,
            palette=palette,
            rules=rules_of(setup),
            has_guide=bool(shipped_guide(setup.game)),
            data=data,
        )

    def guide(self) -> str:
        setup = self._game.setup
        return guide_page(shipped_guide(setup.game) or abort(_NOT_FOUND), setup)

    def command(self, name: str) -> Any:
        is_same_origin = request.origin in (None, request.host_url.rstrip("/"))
        key = request.headers.get(_KEY_HEADER, "")
        if not (is_same_origin and secrets.compare_digest(key.encode(), self._key.encode())):
            abort(_FORBIDDEN)
        if name == "cancel":
            self._progress.cancel()
        if name in ("progress", "cancel"):  # of the command that holds the lock
            return self._progress.as_json()
        try:
            body = request.get_json()
        except RecursionError:
            abort(_BAD_REQUEST)
        if name not in self._commands or not isinstance(body, dict) or is_too_deep(body):
            abort(_BAD_REQUEST)
        with self._lock:
            # A request names the version of the game that it was made for. That way a double
            # click, or a stale tab, gets the present state and makes no second move.
            if body.get("version") != self._game.version:
                return {"state": page_state(self._game)}, _CONFLICT
            try:
                return self._commands[name](body) or {"state": page_state(self._game)}
            except InputError as error:
                return {"error": visible(str(error), multiline=True)}, _BAD_REQUEST
            except PomsimError as error:
                say(f"Error: {error}")
                # The page does not get the message, which may name cards that are concealed.
                what = (
                    "A strategy or a rule has failed" if isinstance(error, Fault) else "That failed"
                )
                return {"error": f"{what}. The terminal says why."}, _SERVER_ERROR

    def review(self, number: int) -> Any:
        return self._reviews.page(number) or redirect("/")


def _with_security_headers(response: Response) -> Response:
    response.headers.update(_SECURITY_HEADERS)
    return response


def app_for(game: "LiveGame", **workers: Any) -> Flask:
    site, app = _Site(game, workers), Flask(__name__, static_folder=None)
    # Refuse other host names, or a site could point its own at this machine (DNS rebinding).
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=100_000)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.get("/")(site.page)
    app.get("/guide")(site.guide)
    app.get("/review/<int:number>")(site.review)
    app.post("/<name>")(site.command)
    app.after_request(_with_security_headers)
    return app


def listening(app: Flask, port: int | str | None) -> Any:
    """A server on `port`. If that is None: on the usual port, or on any other if that is busy."""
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
    """Serve a game in progress as a web page to play on, until Ctrl-C.

    The server listens on 127.0.0.1 only, and prints its address on standard error.

    Args:
        game: A game from `simulate.play`.
        port: The port to listen on. By default 8765, or any free one if that is busy.
        browser: Whether to open the page in your browser.
        threads: How many threads work out hints and reviews. By default, one a core.

    Raises:
        InputError: The `port` that you gave cannot be used.
    """
    server = listening(app_for(game, threads=threads), port)
    address = f"http://{HOST}:{server.effective_port}/"
    saved = ", and every move is saved" if game.folder else ""
    say(f"{game.setup.game.title} is at {address}\nCtrl-C stops it{saved}.")
    if browser:
        threading.Thread(target=_open_browser, args=(address,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
