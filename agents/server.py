"""The example agent behind HTTP, for http-agent.yaml. Run it with `python agents/server.py [PORT]`."""

import json
import sys
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from word_matcher import choose

conversations: dict[str, list[str]] = {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        conversation = None
        if self.path == "/reply":
            said = [message["content"] for message in request["messages"] if message["role"] == "user"]
        elif self.path == "/conversation":
            conversation = request["conversation"] or str(uuid.uuid4())
            said = conversations.setdefault(conversation, [])
            said.append(request["message"])
        else:
            self.send_error(404)
            return
        text = choose(" ".join(said), request["elements"])
        body = json.dumps({"output": {"text": text}, "conversation": conversation}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # AXIS sends many requests at once.


if __name__ == "__main__":
    server = Server(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8765), Handler)
    print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
