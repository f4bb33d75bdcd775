"""A stand-in for GitHub's REST API, on loopback. Each exchange is checked against GitHub's own description."""

import json
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from sandbox import Json
from schemas import check_exchange, make

REPOSITORY = "acme/app"
NUMBER = 12
TOKEN = "made-up-token"


class GitHub:
    """One pull request. It serves until the test ends, and then fails the test if an exchange was not GitHub's."""

    def __init__(self, test: unittest.TestCase) -> None:
        self.pull: Json = {}
        self.reviews: list[Json] = []
        self.timeline: list[Json] = []
        self.events: list[Json] = []
        self.members: list[str] = []
        self.runs: list[Json] = []
        self.restarted: list[int] = []
        self.requests: list[str] = []
        # A request whose address holds the key is refused with that status.
        self.refusals: dict[str, int] = {}
        self.faults: list[Exception] = []
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler_for(self))
        self.url = f"http://127.0.0.1:{server.server_port}"
        self.next_pages_at = self.url
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        test.addCleanup(lambda: test.assertEqual(self.faults, []))
        test.addCleanup(server.server_close)
        test.addCleanup(server.shutdown)

    def open(self, author: str, head: str, description: str | None = None) -> None:
        fields = {"user": user(author), "head": {"sha": head}, "base": {"ref": "main"}, "body": description}
        self.pull = make("pull-request", number=NUMBER, **fields)

    def review(self, login: str, state: str) -> None:
        fields = {"user": user(login), "state": state, "commit_id": self.pull["head"]["sha"]}
        self.reviews.append(make("pull-request-review", id=len(self.reviews) + 1, submitted_at=self.now(), **fields))

    def happen(self, event: str) -> None:
        self.timeline.append(make("state-change-issue-event", event=event, created_at=self.now()))

    def change_base(self) -> None:
        fields = {"event": "base_ref_changed", "created_at": self.now(), "actor": user("ana")}
        self.events.append(make("locked-issue-event", **fields))

    def now(self) -> str:
        minutes, seconds = divmod(len(self.reviews) + len(self.timeline), 60)
        return f"2026-01-01T10:{minutes:02}:{seconds:02}Z"

    def answer(self, method: str, address: str) -> tuple[int, Any, str]:
        """The status, the body and the Link header."""
        url = urlsplit(address)
        query = dict(parse_qsl(url.query))
        status, link = 200, ""
        body: Any
        prefix = "/repos/{owner}/{repo}/"
        match url.path.removeprefix(f"/repos/{REPOSITORY}/").replace(f"/{NUMBER}", "/N").split("/"):
            case ["pulls", "N"]:
                described, body = "pulls/{pull_number}", self.pull
            case ["pulls", "N", "reviews"]:
                described = "pulls/{pull_number}/reviews"
                body, link = self.page(self.reviews, url.path, query)
            case ["issues", "N", "timeline"]:
                described = "issues/{issue_number}/timeline"
                body, link = self.page(self.timeline, url.path, query)
            case ["issues", "N", "events"]:
                described = "issues/{issue_number}/events"
                body, link = self.page(self.events, url.path, query)
            case ["", "orgs", "acme", "teams", "platform", "members"]:
                prefix, described = "/orgs/{org}/", "teams/{team_slug}/members"
                body, link = self.page([make("simple-user", **user(it)) for it in self.members], url.path, query)
            case ["actions", "runs"]:
                runs = [run for run in self.runs if all(run[key] == query[key] for key in ("event", "head_sha"))]
                page, link = self.page(runs, url.path, query)
                described, body = "actions/runs", {"total_count": len(runs), "workflow_runs": page}
            case ["actions", "runs", run_id, "rerun"]:
                self.restarted.append(int(run_id))
                described, status, body = "actions/runs/{run_id}/rerun", 201, {}
            case _:
                raise AssertionError(f"no such path: {address}")
        check_exchange(method, prefix + described, list(query), status, body)
        return status, body, link

    def page(self, items: list[Json], path: str, query: dict[str, str]) -> tuple[list[Json], str]:
        size, number = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        last = max(1, -(-len(items) // size))
        pages = {"prev": number - 1, "next": number + 1, "last": last, "first": 1}
        links = [
            f'<{self.next_pages_at}{path}?{urlencode({**query, "page": page})}>; rel="{relation}"'
            for relation, page in pages.items()
            if 1 <= page <= last and page != number
        ]
        return items[(number - 1) * size : number * size], ", ".join(links)


def user(login: str) -> Json:
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def handler_for(github: GitHub) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            github.requests.append(self.path)
            refusals = [status for part, status in github.refusals.items() if part in self.path]
            if self.headers["authorization"] != f"Bearer {TOKEN}":
                refusals.append(401)
            if refusals:
                self.reply(refusals[0], make("basic-error", message="Refused"), "")
                return
            try:
                self.reply(*github.answer(self.command, self.path))
            except Exception as fault:
                github.faults.append(fault)

        def do_POST(self) -> None:
            self.do_GET()

        def reply(self, status: int, body: Any, link: str) -> None:
            content = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(content)))
            if link:
                self.send_header("Link", link)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, format: str, *args: object) -> None:
            pass

    return Handler
