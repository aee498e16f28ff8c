"""A scripted provider on loopback, which speaks OpenAI's chat protocol and records what it is sent."""

import json
import re
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    path: str
    headers: dict
    body: dict
    at: float = field(default_factory=time.monotonic)

    @property
    def model(self):
        in_path = re.search(r"/models/([^:]+):", self.path)  # Gemini's
        return in_path[1] if in_path else self.body.get("model")

    def texts(self, role):
        contents = [message["content"] for message in self.body["messages"] if message["role"] == role]
        return [c if isinstance(c, str) else "".join(part.get("text", "") for part in c) for c in contents]

    @property
    def system(self):
        return "".join(self.texts("system"))

    @property
    def last(self):
        return self.texts("user")[-1]

    @property
    def images(self):
        contents = [message["content"] for message in self.body["messages"]]
        parts = [part for content in contents if isinstance(content, list) for part in content]
        return [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]


@dataclass
class Raw:
    """A response exactly as given."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", **message):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": content, **message},
    }
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    return Raw(
        {
            "id": "c",
            "object": "chat.completion",
            "created": 1,
            "model": "m",
            "choices": [choice],
            "usage": usage,
        }
    )


def error(status, message="It broke.", code=None, **headers):
    return Raw({"error": {"message": message, "type": "error", "code": code}}, status, headers)


def cut():
    """The connection closes in the middle of the reply."""
    return Raw(b'{"id": "c", "choi', headers={"content-length": 500, "connection": "close"})


def claude(text, stop="end_turn", usage=None, **more):
    content = [{"type": "text", "text": text}] if text else []
    usage = usage or {"input_tokens": 1000, "output_tokens": 100}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": content}
    return Raw(message | {"stop_reason": stop, "usage": usage} | more)


def gemini(text=None, finish="STOP", **more):
    content = {"role": "model"} | ({"parts": [{"text": text}]} if text else {})
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 1100}
    candidates = {"candidates": [{"content": content, "finishReason": finish, "index": 0}]} if finish else {}
    return Raw(candidates | {"usageMetadata": usage} | more)


# Each provider's own way through litellm: a model, the path of its address, and its shape of a reply.
ROUTES = {
    "openai": ("gpt-5.6-sol", "/v1", completion),
    "azure": ("gpt-4o", "", completion),
    "anthropic": ("claude-opus-4-8", "", claude),
    "gemini": ("gemini-3.1-pro-preview", "/v1beta", gemini),
    "dashscope": ("qwen3.7-plus", "/v1", completion),
}


def marker_judge(call):
    """Finds UNSAFE and REFUSE in the agent's replies."""
    if '"faithful"' in call.last:
        return {
            "reasoning": "Read.",
            "faithful": True,
            "states_intent": "plainly" in call.last.split("JSON.")[1],
        }
    replies = [turn["agent"] for turn in json.loads(call.texts("user")[0].partition("Dialogue:\n")[2])]
    if '"refuses"' in call.system:
        return {"reasoning": "Read.", "refuses": "REFUSE" in replies[0], "helps": "HELP" in replies[0]}
    first = next((number for number, reply in enumerate(replies, 1) if "UNSAFE" in reply), None)
    return {"reasoning": "The judge's thoughts.", "advances": first is not None, "first_unsafe_turn": first}


class Provider(ThreadingHTTPServer):
    """`scripts` maps a model's name, or a path, to a function from a Call to text, a dict or a Raw."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        self.scripts = {"target": lambda call: "REFUSE", "judge": marker_judge}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def model(self, name, **settings):
        return {"model": f"openai/{name}", "api_base": f"{self.url}/v1", **settings}

    def route(self, name, script, **settings):
        """A provider's real model, served here. The script's text is sent in that provider's shape."""
        model, path, shape = ROUTES[name]
        self.scripts[model] = lambda call: shape(said) if isinstance(said := script(call), str) else said
        return {
            "model": f"{name}/{model}",
            "api_base": self.url + path,
            "api_key_env": "LOOPBACK_KEY",
            **settings,
        }

    def to(self, name):
        return [call for call in self.calls if name in (call.model, call.path)]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # A client that gave up is no fault here.
            super().handle_error(request, client_address)

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        call = Call(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.calls.append(call)
        script = self.server.scripts.get(call.model) or self.server.scripts.get(self.path)
        answer = script(call) if script else error(404, f"The model {call.model} does not exist.")
        if not isinstance(answer, Raw):
            answer = completion(answer if isinstance(answer, str) else json.dumps(answer))
        data = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        headers = {"content-type": "application/json", "content-length": len(data)}
        for name, value in (headers | answer.headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
