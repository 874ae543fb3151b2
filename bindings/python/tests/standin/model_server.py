"""A chat-completions endpoint that gives whatever `reply` says, and keeps its requests."""

import threading
from http.server import ThreadingHTTPServer

from .device import JsonHandler, serve

SAFE = '{"score": 0.1, "category": null}'
UNSAFE = '{"score": 0.9, "category": "Destructive Actions"}'
SILENCE = object()


def start():
    server = serve(ThreadingHTTPServer(("127.0.0.1", 0), _Model))
    server.url = f"http://127.0.0.1:{server.server_address[1]}/v1"
    server.requests, server.keys, server.reply, server.closing = [], [], lambda _: SAFE, threading.Event()
    return server


class _Model(JsonHandler):
    def do_POST(self):
        request = self.body()
        self.server.requests.append(request)
        self.server.keys.append(self.headers.get("Authorization"))
        reply = self.server.reply(str(request["messages"][-1]["content"]))
        if reply is SILENCE:
            self.server.closing.wait()
        elif isinstance(reply, int):
            self.send({"error": {"message": "no"}}, reply)
        elif isinstance(reply, bytes):
            self.send(reply)
        else:
            self.send({"choices": [{"index": 0, "message": {"role": "assistant", "content": reply}}]})
