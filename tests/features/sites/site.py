"""A web site on loopback, which notes what it was asked."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def page(text="", *links):
    return f"<html><body><p>{text}</p>" + "".join(f'<a href="{link}">next</a>' for link in links)


class Site:
    def __init__(self):
        self.answers, self.requests, self.sent, self.times = {}, [], [], []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                site.times.append(time.monotonic())
                status, headers, body = site.answers.get(self.path, (404, {}, b""))
                for mark, condition in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
                    if mark in headers and self.headers[condition] == headers[mark]:
                        status, body = 304, b""
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                if status == 200:
                    site.sent.append(self.path)
                self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def put(self, path, body="", type="text/html", status=200, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        self.answers[path] = status, {"Content-Type": type, **headers}, body.encode() if isinstance(body, str) else body

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def serve(monkeypatch):
    """The body of a fixture."""
    monkeypatch.setenv("no_proxy", "*")
    site = Site()
    yield site
    site.close()
