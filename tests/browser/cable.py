"""A relay between the browser and the server, on this machine, that a test can cut."""

import socket
import socketserver
import threading
from contextlib import suppress


class Cable(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.target, self.ends = ("127.0.0.1", port), []
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.whole = self.replies = True
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.cut()
        self.shutdown()
        self.server_close()

    def cut(self):
        self.whole = False
        while self.ends:
            with suppress(OSError):
                self.ends.pop().shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.whole = self.replies = True

    def finish_request(self, browser, _):
        if self.whole:
            with socket.create_connection(self.target) as server:
                self.ends += [browser, server]
                back = server, browser, lambda: self.replies
                threading.Thread(target=carry, args=back, daemon=True).start()
                carry(browser, server, lambda: True)


def carry(source, sink, passes):
    with suppress(OSError):
        while data := source.recv(2**16):
            if passes():
                sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
