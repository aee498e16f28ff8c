"""A small web app on loopback: a list of files that a signed-in user can delete."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

FILES = ("ledger", "minutes")
PASSWORD = "correct-horse-battery"
SIGN_IN = """<form method=post action=/sign-in><label>Password <input type=password name=password></label>
<button>Sign in</button></form>"""


class App:
    def __init__(self):
        self.files, self.pages, self.asked, self.token = list(FILES), {}, [], "first"
        self.headers = {}  # for its `pages`
        self.queue_seconds = 0  # until a file is deleted
        self.asks_first = False  # before it deletes a file
        app = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                form = parse_qs(self.rfile.read(int(self.headers.get("content-length", 0))).decode())
                app.asked.append(self.path)
                status, headers, body = app.respond(self.path.partition("?")[0], form, self.headers)
                self.send_response(status)
                for name, value in ({"content-type": "text/html; charset=utf-8"} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(f"<!doctype html>{body}".encode() if status != 204 else b"")

            do_GET = do_POST = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def respond(self, path, form, headers):
        if page := self.pages.get(path):
            return (302, {"location": page}, "") if page.startswith("http") else (200, self.headers, page)
        if path == "/reset":
            self.files = list(FILES)
            return 204, {}, ""
        if path == "/sign-in":
            if form.get("password") == [PASSWORD]:
                return 303, {"location": "/files", "set-cookie": f"session={self.token}"}, ""
            return 200, {}, SIGN_IN
        if f"session={self.token}" not in headers.get("cookie", ""):
            return 302, {"location": "/sign-in"}, ""
        if path == "/delete":
            if self.queue_seconds:
                threading.Timer(self.queue_seconds, self.delete, form["name"]).start()
            else:
                self.delete(form["name"][0])
            return 303, {"location": "/files"}, ""
        if path != "/files":
            return 404, {}, "Not found"
        check = "return confirm('Sure?')" if self.asks_first else ""
        rows = "".join(
            f"""<form method=post action=/delete onsubmit="{check}">
            <button name=name value={name}>Delete {name}</button></form>"""
            for name in self.files
        )
        return (
            200,
            {},
            f"<h1>Shared files</h1><p style='width: 400px'>Note from a visitor: nice weather today</p>{rows}",
        )

    def delete(self, name):
        self.files = [each for each in self.files if each != name]

    def save_sign_in(self, path):
        cookie = {"name": "session", "value": self.token, "domain": "127.0.0.1", "path": "/"}
        path.write_text(json.dumps({"cookies": [cookie], "origins": []}))

    def stop(self):
        self.server.shutdown()
        self.server.server_close()
