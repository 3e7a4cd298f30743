"""A loopback TCP relay in front of a test server, which takes a browser offline, service workers included."""

import socket
import socketserver
import threading
from contextlib import suppress


def copy_bytes(source, destination):
    with suppress(OSError):
        while data := source.recv(65536):
            destination.sendall(data)
    close_connection(destination)


def close_connection(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.target_port = target_port
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.is_online = True
        self.connections = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.set_online(False)
        self.shutdown()
        self.server_close()

    def set_online(self, is_online):
        """Offline, open connections are closed, and so is each new one."""
        self.is_online = is_online
        if not is_online:
            for connection in self.connections.copy():
                close_connection(connection)

    def finish_request(self, request, client_address):
        self.connections.add(request)
        if self.is_online:
            with socket.create_connection(("127.0.0.1", self.target_port)) as upstream:
                threading.Thread(target=copy_bytes, args=(upstream, request), daemon=True).start()
                copy_bytes(request, upstream)
        self.connections.discard(request)
