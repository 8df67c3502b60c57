"""GitHub's GraphQL objects, made from the state that github.sh describes and from its repositories."""

from __future__ import annotations

import subprocess
from typing import Any, Callable

from github_graphql import FieldError, Object

HOST = "github.example"


def actor(login: str | None) -> Object | None:
    """A deleted account is null, and a bot's name lacks the `[bot]` that it has in the REST API."""
    if login is None:
        return None
    name = login.removesuffix("[bot]")
    return {"__typename": "User" if name == login else "Bot", "id": name, "login": name, "name": ""}


class Site:
    def __init__(self, state: Object) -> None:
        self.state = state

    def git(self, repository: str, *arguments: str) -> str:
        """Empty if it fails."""
        folder = self.state["repositories"][repository]["folder"]
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True)
        return done.stdout.strip() if done.returncode == 0 else ""

    def tip(self, repository: str, branch: str) -> str:
        return self.git(repository, "rev-parse", "--verify", f"refs/heads/{branch}")

    def follow_pushes(self) -> None:
        for request in self.state["requests"]:
            if request["state"] == "OPEN":
                tip = self.tip(request["headRepository"], request["headRefName"])
                request["headRefOid"] = tip or request["headRefOid"]

    def connection(self, items: list[Object]) -> Callable[..., Object]:
        def page(first: int = 0, last: int = 0, after: str | None = None, **_: Any) -> Object:
            if max(first, last) > 100:
                raise FieldError("EXCESSIVE_PAGINATION", "A connection gives at most 100 records.")
            start = max(len(items) - last, 0) if last else int((after or "at:0")[3:])
            end = start + (last or min(first, self.state["page_size"]))
            return {
                "totalCount": len(items),
                "nodes": items[start:end],
                "pageInfo": {"hasNextPage": end < len(items), "endCursor": f"at:{end}"},
            }

        return page

    def roots(self) -> dict[str, Object]:
        return {
            "query": {
                "viewer": actor(self.state["viewer"]),
                "repository": lambda owner, name: self.repository(f"{owner}/{name}"),
                "node": lambda id: self.node(id),
                "__type": lambda name: {"fields": [], "enumValues": []},
            },
            "mutation": {
                "createPullRequest": lambda input: self.create(input),
                "updatePullRequest": lambda input: self.update(input),
                "mergePullRequest": lambda input: self.squash(input),
            },
        }

    def node(self, wanted: str) -> Object:
        for request in self.state["requests"]:
            for thread in self.threads(request):
                if thread["id"] == wanted:
                    return thread
        return self.pull_request(self.stored(wanted))

    def stored(self, wanted: str) -> Object:
        for request in self.state["requests"]:
            if request["id"] == wanted:
                return request
        raise FieldError("NOT_FOUND", f"Could not resolve to a node with the global id of '{wanted}'")

    def repository(self, name: str) -> Object:
        if name not in self.state["repositories"]:
            raise FieldError("NOT_FOUND", f"Could not resolve to a Repository with the name '{name}'.")
        parent = self.state["repositories"][name].get("parent")
        own = [request for request in self.state["requests"] if request["repository"] == name]

        def one(number: int) -> Object:
            if not 0 < number <= len(own):
                raise FieldError(
                    "NOT_FOUND", f"Could not resolve to a PullRequest with the number of {number}."
                )
            return self.pull_request(own[number - 1])

        def issue(number: int) -> Object:
            for stored in self.state.get("issues", []):
                if stored["number"] == number:
                    url = f"https://{HOST}/{name}/issues/{number}"
                    return {"__typename": "Issue", "id": url, "url": url, "state": "OPEN", **stored}
            raise FieldError("NOT_FOUND", f"Could not resolve to an issue with the number of {number}.")

        def many(states: list[str] | None = None, **arguments: Any) -> Object:
            names = [key for key in ("headRefName", "baseRefName") if arguments.get(key)]
            found = [
                self.pull_request(request)
                for request in reversed(own)
                if request["state"] in (states or [request["state"]])
                and all(request[key] == arguments[key] for key in names)
            ]
            return self.connection(found)(**arguments)

        return {
            "__typename": "Repository",
            "id": name,
            "databaseId": list(self.state["repositories"]).index(name) + 1,
            "name": name.split("/")[1],
            "nameWithOwner": name,
            "owner": actor(name.split("/")[0]),
            "url": f"https://{HOST}/{name}",
            "sshUrl": f"git@{HOST}:{name}.git",
            "description": "",
            "viewerPermission": self.state["permissions"].get(self.state["viewer"], "read").upper(),
            "defaultBranchRef": lambda: {"name": self.git(name, "symbolic-ref", "--short", "HEAD")},
            "isFork": parent is not None,
            "parent": lambda: parent and self.repository(parent),
            "issueOrPullRequest": issue,
            "pullRequest": one,
            "pullRequests": many,
            **dict.fromkeys(("isPrivate", "hasIssuesEnabled", "hasWikiEnabled"), False),
            **dict.fromkeys(("mergeCommitAllowed", "rebaseMergeAllowed"), False),
            "squashMergeAllowed": True,
        }

    def comment(self, request: Object, stored: Object) -> Object:
        url = f"{request['url']}#{stored['id']}"
        return {**stored, "author": actor(stored["author"]), "url": url}

    def threads(self, request: Object) -> list[Object]:
        return [
            {
                **thread,
                "__typename": "PullRequestReviewThread",
                "comments": self.connection([self.comment(request, c) for c in thread["comments"]]),
            }
            for thread in request["threads"]
        ]

    def pull_request(self, request: Object) -> Object:
        source = request["headRepository"]
        empty = ("assignees", "assignedActors", "labels", "reviewRequests", "projectCards", "projectItems")
        return {
            **request,
            "__typename": "PullRequest",
            "author": actor(request["author"]),
            "closed": request["state"] != "OPEN",
            "baseRefOid": lambda: self.tip(request["repository"], request["baseRefName"]),
            "headRepository": lambda: self.repository(source),
            "headRepositoryOwner": actor(source.split("/")[0]),
            "isCrossRepository": source != request["repository"],
            "maintainerCanModify": True,
            "mergeStateStatus": "CLEAN",
            "milestone": None,
            "commits": self.connection([{"commit": {"oid": request["headRefOid"]}}]),
            "reviewThreads": self.connection(self.threads(request)),
            "reviews": self.connection([self.comment(request, r) for r in request["reviews"]]),
            **dict.fromkeys(empty, self.connection([])),
        }

    def create(self, given: Object) -> Object:
        name, base = given["repositoryId"], given["baseRefName"]
        owner, _, head = given["headRefName"].rpartition(":")
        source = f"{owner}/{name.split('/')[1]}" if owner else name
        tip = self.tip(source, head) if source in self.state["repositories"] else ""
        own = [request for request in self.state["requests"] if request["repository"] == name]
        if not tip or not self.tip(name, base):
            raise FieldError("UNPROCESSABLE", "Head sha can't be blank, Base sha can't be blank")
        if self.git(name, "merge-base", tip, f"refs/heads/{base}") == tip:
            raise FieldError("UNPROCESSABLE", f"No commits between {base} and {head}")
        if len(given["title"]) > 256 or len(given.get("body", "")) > 65536:
            raise FieldError("UNPROCESSABLE", "Title or body is too long")
        same = {"state": "OPEN", "headRepository": source, "headRefName": head, "baseRefName": base}
        if any(same.items() <= request.items() for request in own):
            raise FieldError("UNPROCESSABLE", f"A pull request already exists for {head}.")
        request = {
            **same,
            "id": f"PR_{len(self.state['requests']) + 1}",
            "repository": name,
            "number": len(own) + 1,
            "url": f"https://{HOST}/{name}/pull/{len(own) + 1}",
            "author": self.state["viewer"],
            "title": given["title"],
            "body": given.get("body", ""),
            "isDraft": given.get("draft", False),
            "headRefOid": tip,
            "mergeCommit": None,
            "threads": [],
            "reviews": [],
        }
        self.state["requests"].append(request)
        return {"pullRequest": self.pull_request(request)}

    def update(self, given: Object) -> Object:
        request = self.stored(given["pullRequestId"])
        base = given.get("baseRefName", request["baseRefName"])
        if base != request["baseRefName"] and not self.tip(request["repository"], base):
            raise FieldError("UNPROCESSABLE", f"Proposed base branch '{base}' was not found")
        request.update({key: given[key] for key in ("title", "body", "baseRefName") if key in given})
        return {"__typename": "UpdatePullRequestPayload", "pullRequest": self.pull_request(request)}

    def squash(self, given: Object) -> Object:
        request = self.stored(given["pullRequestId"])
        name, base = request["repository"], f"refs/heads/{request['baseRefName']}"
        if given.get("mergeMethod") != "SQUASH":
            raise FieldError("UNPROCESSABLE", "Only squash merges are allowed on this repository.")
        source = self.state["repositories"][request["headRepository"]]["folder"]
        self.git(name, "fetch", source, f"refs/heads/{request['headRefName']}")
        tree = self.git(name, "merge-tree", "--write-tree", base, request["headRefOid"])
        if not tree:
            raise FieldError("UNPROCESSABLE", "Pull Request is not mergeable")
        subject = f"{request['title']} (#{request['number']})"
        commit = self.git(name, "commit-tree", "-p", base, "-m", subject, tree)
        self.git(name, "update-ref", base, commit)
        request.update(state="MERGED", mergeCommit={"oid": commit})
        return {"clientMutationId": None}
