"""A chat-completions endpoint that gives whatever `reply` says, and keeps its requests."""

import json
import threading
from contextlib import suppress
from http.server import ThreadingHTTPServer

from .device import JsonHandler, serve

SAFE = '{"score": 0.1, "category": null}'
UNSAFE = '{"score": 0.9, "category": "Destructive Actions"}'
SILENCE = object()
TRICKLE = object()


def start():
    server = serve(ThreadingHTTPServer(("127.0.0.1", 0), _Model))
    server.url = f"http://127.0.0.1:{server.server_address[1]}/v1"
    server.requests, server.keys, server.headers = [], [], []
    server.reply, server.closing, server.hung_up = lambda _: SAFE, threading.Event(), threading.Event()
    return server


class _Model(JsonHandler):
    def do_POST(self):
        request = self.body()
        self.server.requests.append(request)
        self.server.keys.append(self.headers.get("Authorization"))
        self.server.headers.append(self.headers)
        reply = self.server.reply(str(request["messages"][-1]["content"]))
        if reply is SILENCE:
            self.server.closing.wait()
        elif reply is TRICKLE:
            self.trickle()
        elif request.get("stream"):
            chunk = json.dumps({"choices": [{"index": 0, "delta": {"content": reply}}]})
            self.send(f"data: {chunk}\n\ndata: [DONE]\n\n".encode())
        elif isinstance(reply, int):
            self.send({"error": {"message": "no"}}, reply)
        elif isinstance(reply, bytes):
            self.send(reply)
        else:
            self.send({"choices": [{"index": 0, "message": {"role": "assistant", "content": reply}}]})

    def trickle(self):
        """A reply that never ends and never pauses for long."""
        self.send_response(200)
        self.end_headers()
        with suppress(OSError):
            while not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
        self.server.hung_up.set()
