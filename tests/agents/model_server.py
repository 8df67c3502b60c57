"""A model server on loopback that plays a script (see script.py) to any of the agent CLIs.

    model_server.py FOLDER

It prints its port, reads FOLDER/script anew for each request, and adds a row to
FOLDER/requests.jsonl with the model, the prompt and the tool results that it was sent.
FOLDER/last-request.json is the whole of the latest.
"""

import json
import sys
import threading
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from protocols import Conversation, Json, api_for
from script import next_turn, parse_script

FOLDER = Path(sys.argv[1])
LOG_LOCK = threading.Lock()


def record(conversation: Conversation, body: bytes) -> None:
    with LOG_LOCK, (FOLDER / "requests.jsonl").open("a", encoding="utf-8") as log:
        print(json.dumps(asdict(conversation)), file=log)
        (FOLDER / "last-request.json").write_bytes(body)


def server_sent(event: Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        api = api_for(self.path)
        if api is None:
            self.respond(404, "application/json", "{}")
            return
        conversation = api.read(self.path, json.loads(body))
        record(conversation, body)
        scenes = parse_script((FOLDER / "script").read_text(encoding="utf-8"))
        played = len(conversation.tool_results)
        turn = next_turn(scenes, f"{conversation.model}\n{conversation.prompt}", played)
        if turn.action == "hang":
            self.rfile.read()  # Returns when the CLI goes away.
        elif turn.action == "status":
            status = int(turn.subject)
            self.respond(status, "application/json", json.dumps(api.error(status)))
        else:
            events = api.events(turn, f"call_{played}")
            self.respond(200, "text/event-stream", "".join(map(server_sent, events)))

    def respond(self, status: int, content_type: str, text: str) -> None:
        payload = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        print(server.server_port, flush=True)
        server.serve_forever()
