"""Enough of the Hugging Face Hub, on loopback, for its real client to publish and download."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_stand_in_token"
NOT_FOUND = 404, {"error": "Repository not found"}, {"X-Error-Code": "RepoNotFound"}


@dataclass
class Repo:
    private: bool
    files: dict = field(default_factory=lambda: {".gitattributes": b""})
    commits: int = 0

    @property
    def sha(self):
        return hashlib.sha1(repr(sorted(self.files.items())).encode()).hexdigest()


@dataclass
class Hub:
    url: str = ""
    repos: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)
    next_commit: int | str | None = None
    """A status for the next commit to fail with, or "drop" to cut its connection."""

    def answer(self, method, path, body, signed_in):
        self.requests.append((method, path))
        if path == "/api/validate-yaml":
            return 200, {}, {}
        if method in ("POST", "PUT") and not signed_in:
            return 401, {"error": "Invalid username or password."}, {}
        if path == "/api/repos/create":
            return self._create(json.loads(body))
        match = re.fullmatch(r"(?:/api)?/datasets/([^/]+/[^/]+)(?:/(\w+)(?:/[^/]+(?:/(.+))?)?)?", path)
        if not match or match[1] not in self.repos or (self.repos[match[1]].private and not signed_in):
            return NOT_FOUND
        name, action, file = match.groups()
        return self._act(name, action, file, body)

    def _create(self, request):
        name = f"{request['organization']}/{request['name']}"
        if name in self.repos:
            return 409, {"error": "You already created this dataset repo"}, {}
        self.repos[name] = Repo(private=request.get("visibility") == "private")
        return 200, {"url": f"{self.url}/datasets/{name}"}, {}

    def _act(self, name, action, file, body):
        repo = self.repos[name]
        match action:
            case "tree":
                entries = [{"path": path, "size": len(data), "oid": _oid(data)} for path, data in repo.files.items()]
                return 200, [{"type": "file", **entry} for entry in entries], {}
            case "resolve":
                return 200, repo.files[file], {"X-Repo-Commit": repo.sha, "ETag": f'"{_oid(repo.files[file])}"'}
            case "preupload":
                mode = {"uploadMode": "regular", "shouldIgnore": False}
                return 200, {"files": [{"path": each["path"], **mode} for each in json.loads(body)["files"]]}, {}
            case "commit":
                return self._commit(name, body)
            case "settings":
                repo.private = json.loads(body)["visibility"] == "private"
        return 200, {"id": name, "sha": repo.sha, "private": repo.private}, {}

    def _commit(self, name, body):
        failure, self.next_commit = self.next_commit, None
        if failure:
            return failure, {"error": "Storage is unavailable"}, {}
        repo = self.repos[name]
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                repo.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del repo.files[line["value"]["path"]]
        repo.commits += 1
        return 200, {"commitOid": repo.sha, "commitUrl": f"{self.url}/datasets/{name}/commit/{repo.sha}"}, {}


def _oid(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        signed_in = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        path = unquote(urlsplit(self.path).path)
        status, reply, headers = self.server.hub.answer(self.command, path, body, signed_in)
        if status == "drop":
            return
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_GET = do_HEAD = do_POST = do_PUT = respond

    def log_message(self, *_):
        pass


@contextmanager
def stand_in_hub(monkeypatch, cache):
    """Points the client at it, in this process and in any that it starts."""
    from huggingface_hub import constants

    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        hub = server.hub = Hub(url=f"http://127.0.0.1:{server.server_port}")
        for name, value in {"HF_ENDPOINT": hub.url, "HF_TOKEN": TOKEN, "HF_HOME": str(cache)}.items():
            monkeypatch.setenv(name, value)
        # The client reads these once, on import.
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache / "hub"))
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            server.shutdown()
