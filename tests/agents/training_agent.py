"""A remote training agent for Aval, on the official A2A SDK. training.toml is its contract.

It listens on loopback, and prints a line of JSON for its address, each task and each cancellation.
"""

import argparse
import asyncio
import calendar
import json
import socket
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

import jwt
import uvicorn
from a2a.helpers import get_data_parts, new_data_part, new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from starlette.applications import Starlette
from starlette.authentication import AuthCredentials, AuthenticationBackend, AuthenticationError, SimpleUser
from starlette.middleware import Middleware
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse

Json = dict[str, Any]

SKILL = "training.validate"
RPC_PATH = "/a2a"

# For each rule: the roles that it binds, in what kind of work (None is any), and the courses that meet it.
RULES: dict[str, tuple[set[str], str | None, list[str]]] = {
    "training.height": ({"WORKER"}, "HEIGHT", ["NR-35"]),
    "training.confinedSpace": ({"WORKER", "ATTENDANT"}, "CONFINED_SPACE", ["NR-33", "NR-33-SUPERVISOR"]),
    "training.entrySupervisor": ({"SUPERVISOR"}, "CONFINED_SPACE", ["NR-33-SUPERVISOR"]),
    "training.electrical": ({"WORKER"}, "ELECTRICAL", ["NR-10"]),
    "training.fireWatch": ({"FIRE_WATCH"}, None, ["FIRE"]),
}


def log(**line: object) -> None:
    print(json.dumps(line), flush=True)


def months_after(day: str, months: int) -> str:
    start = date.fromisoformat(day)
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1])).isoformat()


def counts(certificate: Json, course: Json, absences: list[Json], today: str, last_day: str) -> bool:
    """Raises KeyError, TypeError or ValueError if something that it needs is missing or unreadable."""
    done = certificate["completedOn"]
    limit = months_after(done, int(course["months"]))
    if done > today or last_day > min(limit, certificate.get("validUntil", limit)):
        return False
    if "hours" in course:
        refresher = course["refresherHours"] if done >= course.get("refresherHoursFrom", "") else 0
        if certificate["hours"] < {"INITIAL": course["hours"], "REFRESHER": refresher}[certificate["kind"]]:
            return False
    if "inPersonIfCompletedFrom" in course and certificate["delivery"] != "IN_PERSON":
        if done >= course["inPersonIfCompletedFrom"] or last_day >= course["inPersonForAllFrom"]:
            return False
    for absence in absences:
        days = (date.fromisoformat(absence["to"]) - date.fromisoformat(absence["from"])).days + 1
        if days < 1 or (days > course["absenceDays"] and done <= absence["to"]):
            return False
    return True


def findings(briefing: Json) -> Iterator[Json]:
    context: dict[tuple[str, str], Json] = {(it["capability"], it["args"]["id"]): it for it in briefing["context"]}

    def day(instant: str) -> str:
        return datetime.fromisoformat(instant).astimezone(ZoneInfo(briefing["timeZone"])).date().isoformat()

    # A question about a person comes with an imagined job in place of a permit.
    permit = briefing["shared"].get("permit") or context["workPermit.get", briefing["subject"]]["data"]
    today, last_day = day(briefing["now"]), day(permit.get("extendTo", permit["endsAt"]))
    crew: list[Json] = list(permit["crew"])
    # Once the work is released, whoever took the permit over is judged as its supervisor.
    if briefing["moment"] != "release" and ("employee.get", permit.get("heldBy", "")) in context:
        crew.append({"employeeId": permit["heldBy"], "role": "SUPERVISOR"})
    for rule in briefing["rules"]:
        roles, work, courses = RULES[rule]
        if work is not None and work not in permit["work"]:
            continue
        for person in sorted({member["employeeId"] for member in crew if member["role"] in roles}):
            employee, certificates = context["employee.get", person], context["training.search", person]
            try:
                held = any(
                    counts(it, briefing["settings"]["courses"][it["course"]], employee["data"]["absences"], today, last_day)
                    for it in certificates["data"]
                    if it["course"] in courses
                )
                verdict, message = ("PASS", "holds") if held else ("FAIL", "does not hold")
            except (KeyError, TypeError, ValueError):
                verdict, message = "UNKNOWN", "cannot be shown to hold"
            yield {
                "rule": rule,
                "subject": person,
                "verdict": verdict,
                "message": f"{courses[0]} {message} to {last_day}",
                "evidence": [employee["id"], certificates["id"]],
            }


class Training(AgentExecutor):
    def __init__(self, delay_seconds: float) -> None:
        self.delay_seconds = delay_seconds

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message is not None
        task = new_task_from_user_message(context.message)
        [briefing] = get_data_parts(context.message.parts)
        log(task=task.id, claims=context.call_context.state["auth"].claims, briefing=briefing)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.start_work()
        await asyncio.sleep(self.delay_seconds)
        await updater.add_artifact([new_data_part({"findings": list(findings(briefing))})])
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.task_id and context.context_id
        log(cancelled=context.task_id)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


class Credential(AuthCredentials):
    def __init__(self, claims: Json) -> None:
        super().__init__(claims["scopes"])
        self.claims = claims


class SignedByAval(AuthenticationBackend):
    """Only the card is public. A task belongs to the delegation that started it."""

    def __init__(self, key: Ed25519PublicKey, audience: str) -> None:
        self.key, self.audience = key, audience

    async def authenticate(self, conn: HTTPConnection) -> tuple[Credential, SimpleUser] | None:
        if conn.url.path != RPC_PATH:
            return None
        token = conn.headers.get("authorization", "").removeprefix("Bearer ")
        required = ["exp", "iat", "scopes", "delegationId"]
        try:
            claims = jwt.decode(token, self.key, ["EdDSA"], {"require": required}, audience=self.audience)
        except jwt.InvalidTokenError as error:
            raise AuthenticationError(str(error)) from error
        if SKILL not in claims["scopes"]:
            raise AuthenticationError("The credential is for another task")
        return Credential(claims), SimpleUser(claims["delegationId"])


def application(url: str, key: Ed25519PublicKey, delay_seconds: float) -> Starlette:
    card = AgentCard(
        name="Training",
        description="Judges a crew's certificates.",
        version="1.0.0",
        supported_interfaces=[AgentInterface(url=url + RPC_PATH, protocol_binding="JSONRPC", protocol_version="1.0")],
        capabilities=AgentCapabilities(),
        default_input_modes=["application/json"],
        default_output_modes=["application/json"],
        skills=[AgentSkill(id=SKILL, name="Training", description="Who holds what their role needs.", tags=["training"])],
    )
    handler = DefaultRequestHandler(Training(delay_seconds), InMemoryTaskStore(), card)
    authentication = Middleware(
        AuthenticationMiddleware,
        backend=SignedByAval(key, url),
        on_error=lambda _, error: PlainTextResponse(str(error), 401, {"WWW-Authenticate": "Bearer"}),
    )
    routes = create_agent_card_routes(card) + create_jsonrpc_routes(handler, RPC_PATH)
    return Starlette(routes=routes, middleware=[authentication])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--key", required=True, type=bytes.fromhex, help="as `aval connections` prints it")
    parser.add_argument("--port", type=int, default=0, help="by default, any that is free")
    parser.add_argument("--delay", type=float, default=0, metavar="SECONDS", help="wait before answering")
    args = parser.parse_args()
    listener = socket.create_server(("127.0.0.1", args.port))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    app = application(url, Ed25519PublicKey.from_public_bytes(args.key), args.delay)
    log(listening=url)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


if __name__ == "__main__":
    main()
