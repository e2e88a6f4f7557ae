from simulate.core.listener import Listener


class Notices(Listener):
    """Keeps what a command tells its user."""

    def __init__(self):
        self.texts = []

    def notice(self, text):
        self.texts.append(text)
