"""Verifies an audit pack as docs/audit-pack.md describes it, with nothing of Aval's. It runs no policy."""

import hashlib
import json
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

Json = dict[str, Any]
Events = list[tuple[int, int, Json]]  # Each with its line and its entry's number.
Point = tuple[int, int]

NO_HASH, LONGEST_LINE, LONGEST_STREAM = "0" * 64, 16 << 20, 512 << 20
FORMATS = (1, 2)
MEANINGS = {"VoteCast": "APPROVE", "Rejected": "REJECT"}
MEANINGS |= dict.fromkeys(["ConflictResolved", "RetryOrdered", "Settled"], "RESOLVE")
SETS_KEY = ("TenantCreated", "ProfileChanged", "Restored")
UNSIGNED = "the site's key did not sign these lines"

# Ed25519 (RFC 8032, 5.1): the curve is y² - x² = 1 + Dx²y² modulo P, and its base point has order L.
P, L = 2**255 - 19, 2**252 + 27742317777372353535851937790883648493
D, NEUTRAL = -121665 * pow(121666, -1, P) % P, (0, 1)


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def add(a: Point, b: Point) -> Point:
    (x, y), (u, v) = a, b
    t = D * x * y * u * v % P
    return (x * v + y * u) * pow(1 + t, -1, P) % P, (y * v + x * u) * pow(1 - t, -1, P) % P


def times(n: int, a: Point) -> Point:
    return add(times(n // 2, add(a, a)), a if n % 2 else NEUTRAL) if n else NEUTRAL


def point(encoded: bytes) -> Point:
    odd, y = divmod(int.from_bytes(encoded, "little"), 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    x = pow(square, (P + 3) // 8, P)
    x = x if x * x % P == square else x * pow(2, (P - 1) // 4, P) % P
    require(y < P and x * x % P == square and times(8, (x, y)) != NEUTRAL, "a key or signature is malformed")
    return x if x % 2 == odd else P - x, y


def signs(key: str, message: bytes, signature: str) -> bool:
    a, both = bytes.fromhex(key), bytes.fromhex(signature)
    r, s = both[:32], int.from_bytes(both[32:], "little")
    k = int.from_bytes(hashlib.sha512(r + a + message).digest(), "little") % L
    base = point((4 * pow(5, -1, P) % P).to_bytes(32, "little"))
    return (len(a), len(both)) == (32, 64) and s < L and times(s, base) == add(point(r), times(k, point(a)))


def sha(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def canonical(value: Any) -> bytes:
    """RFC 8785, for the values that are made canonical: their numbers are whole."""
    if isinstance(value, dict):
        names = sorted(value, key=lambda name: name.encode("utf-16-be"))
        return b"{%b}" % b",".join(canonical(name) + b":" + canonical(value[name]) for name in names)
    if isinstance(value, list):
        return b"[%b]" % b",".join(map(canonical, value))
    whole = isinstance(value, float) and value.is_integer()
    return json.dumps(int(value) if whole else value, ensure_ascii=False).encode()


def seals_in(value: Any) -> Iterator[str]:
    if isinstance(value, (dict, list)):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from [inner] if name == "sealed" else seals_in(inner)


def binding(origin: Json, round_: Json, conclusion: Json) -> str:
    terms = conclusion["terms"] or {}
    bound = dict(tenant=origin["tenant"], execution=origin["id"], operation=origin["plan"], bundle=origin["bundle"])
    bound |= dict(content=terms.get("content"), conflict=(terms.get("conflict") or {}).get("rule"))
    if terms.get("bound"):
        dispute = terms["conflict"]
        bound |= dict(records=terms["bound"], conflicts=[dispute["rule"], *dispute.get("also", [])] if dispute else [])
    return sha(canonical(bound | dict(risk=conclusion["risk"], round=round_["round"], resolution=round_["resolution"])))


def has_votes(origin: Json, round_: Json, conclusion: Json) -> bool:
    require(round_ and conclusion.get("decision") == "READY_FOR_RELEASE", "a release follows no ready check")
    terms, due = conclusion["terms"], binding(origin, round_, conclusion)
    voters = {vote["user"] for vote in round_["votes"] if vote["binding"] == due}
    return len(voters) >= max(terms["approvals"], 1) and not (terms["conflict"] and not round_["resolution"])


class Verifier:
    def __init__(self) -> None:
        self.line = 1  # The one to blame.
        self.first: Json = {}
        self.bundles: set[str] = set()
        self.tenant: list[tuple[int, Json]] = []  # Each event, with its entry's number.

    def read(self, file: BinaryIO) -> None:
        prev, last_entry, stream, start, size, ended = NO_HASH, NO_HASH, "", 0, 0, False
        events, seals = Events(), Json()
        for number, raw in enumerate(iter(lambda: file.readline(LONGEST_LINE + 3), b""), 1):
            if not (text := raw.removeprefix(b"\xef\xbb\xbf" if number == 1 else b"").strip(b" \t\n\f\r")):
                continue
            self.line, size = number, size + len(text)
            require(len(text) <= LONGEST_LINE and len(raw) <= LONGEST_LINE + 2, "it is longer than 16 MiB")
            require(size <= LONGEST_STREAM, "its stream is longer than 512 MiB")
            require(not ended, "it comes after the end")
            line = json.loads(text.decode())
            require(line["prev"] == prev, "it does not follow the line before")
            if not self.first:
                require(line["type"] == "avalPack" and line["format"] in FORMATS, "this is not a pack of format 1 or 2")
                self.first = line
            elif line["type"] == "bundle" and not stream:
                self.bundles.add(sha(canonical(line["files"])))
            elif line["type"] == "entry":
                header = json.loads(line["header"])
                require(stream != "records", "it is out of place")
                if header["stream"] != stream:
                    in_place = header["stream"].startswith("execution/") if stream else header["stream"] == "tenant"
                    require(in_place and header["seq"] > start, "its stream is out of place")
                    self.follow(stream, events, seals)
                    stream, start, last_entry, size, events, seals = header["stream"], header["seq"], NO_HASH, 0, [], {}
                require(header["format"] in FORMATS and header["prevInStream"] == last_entry, "its stream is broken")
                require(header["bodyHash"] == sha(line["body"].encode()), "its body is not what was hashed")
                events += [(number, header["seq"], event) for event in json.loads(line["body"])]
                last_entry = sha(line["header"].encode())
            elif line["type"] == "record":
                header = json.loads(line["header"])
                after = start if stream == "records" else 0
                require(stream and header["stream"] == "records" and header["seq"] > after, "it is out of place")
                require(header["bodyHash"] == sha(line["body"].encode()), "its body is not what was hashed")
                self.follow(stream, events, seals)
                stream, start, size, events, seals = "records", header["seq"], 0, [], {}
            elif line["type"] == "sealed":
                require(sha(bytes.fromhex(line["salt"]) + line["body"].encode()) == line["hash"], "its hash is wrong")
                seals[line["hash"]] = json.loads(line["body"])
            elif line["type"] == "erased":
                seals[line["hash"]] = {}
            elif ended := line["type"] == "end":
                self.follow(stream, events, seals)
                require(stream and signs(self.first["key"], f"aval pack {prev}".encode(), line["signature"]), UNSIGNED)
            else:
                require(line["type"] in ("leftOut", "recordLeftOut"), "it is out of place")
            prev = sha(text)
        require(ended, "the pack is cut short")

    def follow(self, stream: str, events: Events, seals: Json) -> None:
        if stream == "tenant":
            self.tenant = [(seq, event) for _, seq, event in events]
            keys = [event.get("profile", event)["key"] for *_, event in events if event["type"] in SETS_KEY]
            found = (events[0][2]["type"], events[0][2]["profile"]["id"], keys[-1])
            require(found == ("TenantCreated", self.first["tenant"], self.first["key"]), "the pack is not this site's")
        elif stream.startswith("execution/"):
            here, (self.line, seq, origin) = self.line, events[0]
            born, created = self.tenant[0]
            moves = (event for at, event in self.tenant if at < seq and event["type"] == "BundleMoved")
            in_force = [created, *(move for move in moves if move["step"]["type"] in ("Activate", "RollBack"))][-1]
            claim = (origin["type"], f"execution/{origin['id']}", origin["tenant"], origin["bundle"])
            require(claim == ("ExecutionStarted", stream, self.first["tenant"], in_force["bundle"]) and born < seq,
                    "it starts no execution of this site")
            require(origin["bundle"] in self.bundles, "its bundle is not in the pack")
            self.execution(origin, events, seals)
            self.line = here

    def execution(self, origin: Json, events: Events, seals: Json) -> None:
        round_, conclusion, subject, callers, over = Json(), Json(), Json(), list[Any](), False
        for self.line, seq, event in events:
            kind = event["type"]
            require(not over, "its execution had ended")
            require(not self.first["health"] or set(seals_in(event)) <= seals.keys(), "a sealed value is missing")
            if kind in MEANINGS:
                said, due = event["signed"]["statement"], round_ and binding(origin, round_, round_["conclusion"])
                require(self.is_own(said, event["signed"]["signature"], seq), "a signature is not its user's")
                require((said["meaning"], said["binding"]) == (MEANINGS[kind], due), "a signature is for another thing")
            if kind == "CheckStarted":
                conclusion, subject = {}, {}
            elif kind == "EvidenceRecorded" and callers[event["id"] - 1] == "subject":
                subject = seals.get(event["evidence"]["sealed"], {})
            elif kind == "CheckConcluded":
                conclusion, terms = event, subject and event["terms"]
                require(not terms or terms["content"] == sha(canonical(subject["data"])), "it is about another permit")
                offered = event["terms"] or {}
                records = seals.get(offered.get("sealed"))
                require(not records or sha(canonical(records)) == offered["bound"], "it binds other records")
            elif kind in ("RoundOpened", "AgentConflictDetected", "IncidentReviewOpened"):
                round_ = event | {"conclusion": conclusion, "resolution": round_.get("resolution"), "votes": []}
            elif kind == "VoteCast":
                round_["votes"].append(event["signed"]["statement"])
            elif kind == "ConflictResolved":
                round_["resolution"] = event["signed"]
            elif kind in ("RetryOrdered", "VotesVoided"):
                round_ = {}
            elif kind == "CapabilityRequested":
                callers.append(event["caller"])
                require(callers[-1] != "mutation" or has_votes(origin, round_, conclusion), "a release lacks its votes")
            elif kind == "ExecutionEnded":
                over, earned = event["state"] != "UNVERIFIED", "answer" in conclusion or "mutation" in callers
                require(event["state"] != "COMPLETED" or earned, "it is completed with no release")

    def is_own(self, said: Json, signature: str, seq: int) -> bool:
        accounts = [event["account"] for then, event in self.tenant if then < seq and "account" in event]
        key = {account["user"]: account["key"] for account in accounts}.get(said["user"], "")
        return said["keyId"] == sha(bytes.fromhex(key))[:16] and signs(key, canonical(said), signature)


if __name__ == "__main__":
    path, verifier = sys.argv[1] if len(sys.argv) == 2 else sys.exit("usage: verify_pack.py PACK"), Verifier()
    try:
        with open(path, "rb") as pack:
            verifier.read(pack)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        sys.exit(f"Line {verifier.line}: {error if type(error) is ValueError else f'it cannot be read ({error!r})'}.")
    print(f"The pack is intact. Signer: {sha(bytes.fromhex(verifier.first['key']))[:16]}")
