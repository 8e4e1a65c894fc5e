"""A network between browser and app that can be cut, as a sleeping laptop's is."""

import socket
from contextlib import contextmanager, suppress
from threading import Thread


class Proxy:
    def __init__(self, server):
        self._app = ("127.0.0.1", server.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._open = []
        self._is_cut = False
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *error):
        _hang_up(self._listener, *self._open)
        for end in (self._listener, *self._open):
            end.close()

    @contextmanager
    def cut(self):
        self._is_cut = True
        _hang_up(*self._open)
        yield
        self._is_cut = False

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                if self._is_cut:
                    browser.close()
                    continue
                app = socket.create_connection(self._app)
                self._open += [browser, app]
                for ends in ((browser, app), (app, browser)):
                    Thread(target=_carry, args=ends, daemon=True).start()


def _carry(source, target):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
    _hang_up(source, target)


def _hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
