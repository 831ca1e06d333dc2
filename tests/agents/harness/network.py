"""A company's network on loopback: a proxy that every request must pass, and an authority of its own."""

import select
import socket
import ssl
import subprocess
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

from .model import Model
from .serving import Serving

# A reserved name that no resolver knows, so that only the proxy can reach it.
HOST = "llm.company.test"


class CompanyProxy(Serving, ThreadingTCPServer):
    """Tunnels to the model under `HOST`, refuses all else, and keeps what it could read."""

    daemon_threads = True

    def __init__(self, model: Model) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.target = ("127.0.0.1", model.server_port)
        self.heads: list[str] = []


class _Handler(StreamRequestHandler):
    server: CompanyProxy
    rbufsize = 0

    def handle(self) -> None:
        head = ""
        while (line := self.rfile.readline().decode(errors="replace")).strip():
            head += line
        self.server.heads.append(head)
        if not head.startswith(f"CONNECT {HOST}:443 "):
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
            return
        with socket.create_connection(self.server.target) as model:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            others = {model: self.connection, self.connection: model}
            while True:
                ready = select.select(list(others), [], [])[0][0]
                if not (data := ready.recv(1 << 16)):
                    return
                others[ready].sendall(data)


def serve_securely(model: Model, folder: Path) -> Path:
    """Puts the model behind TLS as `HOST`, and returns the certificate of the authority that vouches."""
    authority, authority_key, own, own_key = (
        folder / name for name in ("ca.pem", "ca.key", "own.pem", "own.key")
    )
    request = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    signed: list[str | Path] = ["-CA", authority, "-CAkey", authority_key]
    signed += ["-addext", f"subjectAltName=DNS:{HOST}", "-addext", "basicConstraints=CA:FALSE"]
    for name, certificate, key, more in (
        ("Company", authority, authority_key, []),
        (HOST, own, own_key, signed),
    ):
        files: list[str | Path] = ["-out", certificate, "-keyout", key]
        subprocess.run([*request, "-subj", f"/CN={name}", *files, *more], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(own, own_key)
    model.socket = context.wrap_socket(model.socket, server_side=True)
    return authority
