"""Requests and replies as JSON, and the limits on them."""

from typing import TypeVar

import msgspec
from django.http import HttpRequest, HttpResponse

T = TypeVar("T")


class Limits(msgspec.Struct, frozen=True):
    body_bytes: int = 1_000_000
    texts: int = 1_000
    characters: int = 100_000
    """In all the texts of one request."""
    explained_characters: int = 20_000
    """The same with `explain`."""


LIMITS = Limits()
TOO_LARGE = f"The body is over the limit of {LIMITS.body_bytes:,} bytes. Send less at a time."


class Problem(msgspec.Struct):
    error: str


class Refusal(Exception):
    """A request that the site will not serve. The client reads the message, and no log does."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        self.response = reply(Problem(message), status, headers)


def reply(body: object, status: int = 200, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(
        msgspec.json.encode(body), content_type="application/json", status=status, headers=headers
    )


def read(request: HttpRequest, shape: type[T]) -> T:
    if int(request.META.get("CONTENT_LENGTH") or 0) > LIMITS.body_bytes:
        raise Refusal(413, TOO_LARGE)
    try:
        return msgspec.json.decode(request.body.decode("utf-8-sig"), type=shape)
    except msgspec.ValidationError as error:
        raise Refusal(400, f"{error}. /openapi.json describes the body.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refusal(400, 'The body must be JSON in UTF-8, such as {"text": "..."}.') from None


def check_limit(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise Refusal(413, f"That is {count:,} {unit}, and the limit is {limit:,} at a time.")
