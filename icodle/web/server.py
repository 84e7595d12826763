"""A site on waitress, set up so that no text reaches a file or a log."""

import logging
import math
import socket
import sys
import time
from contextlib import suppress
from dataclasses import replace

import msgspec
import waitress
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer
from waitress.task import ErrorTask, WSGITask

from icodle.errors import IcodleError
from icodle.web.application import create_application
from icodle.web.guard import HEADERS
from icodle.web.lanes import Lanes
from icodle.web.messages import LIMITS, TOO_LARGE, Problem
from icodle.web.metrics import ARRIVED
from icodle.web.site import Site, is_address

READ_BEFORE_REFUSING = 4 * LIMITS.body_bytes
"""A client that is cut off while it sends may never see why, so a near miss is read to its end."""
MAX_CONNECTIONS = 200
"""macOS lets a process open 256 files."""
IDLE_SECONDS = 10
CROWDED_SECONDS = 1
"""While no more connections can be taken, how long a client has to finish its request."""


class _JsonError(ErrorTask):
    """A request that waitress itself refuses is answered as the site would."""

    def execute(self) -> None:
        error = self.request.error
        body = msgspec.json.encode(Problem(TOO_LARGE if error.code == 413 else f"{error.reason}."))
        self.status = f"{error.code} {error.reason}"
        self.response_headers += [("Content-Type", "application/json"), *HEADERS.items()]
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _Task(WSGITask):
    def get_environment(self) -> dict[str, object]:
        return super().get_environment() | {ARRIVED: self.channel.last_activity}


class _Channel(HTTPChannel):
    """Waitress drops only silent clients, so one that trickles bytes would hold its place."""

    task_class = _Task
    error_task_class = _JsonError
    will_close: bool
    _answered = 0.0

    def service(self) -> None:
        self._answered = math.inf
        try:
            super().service()
        finally:
            self._answered = time.time()

    def readable(self) -> bool:
        if self.server.in_connection_overflow and not self.requests:
            waited = time.time() - max(self.creation_time, self._answered)
            if waited > CROWDED_SECONDS and not self.will_close:
                self.will_close = True
                with suppress(OSError):  # Or it would wait for the client to take its reply.
                    self.socket.shutdown(socket.SHUT_RDWR)
        return super().readable()


def create_server(site: Site, host: str, port: int) -> BaseWSGIServer:
    """A server that is listening. `run` starts it."""
    site.check_reach(host)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise IcodleError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Change --host or --port."
        ) from None
    if not is_address(host):
        site = replace(site, hosts=(*site.hosts, host))
    # It warns whenever a request waits for a thread, which is normal under load.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        create_application(site),
        sockets=[listener],
        ident="icodle",
        threads=0,  # The lanes have their own.
        connection_limit=MAX_CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=1,
        max_request_body_size=READ_BEFORE_REFUSING,
        # Past these sizes, waitress would keep a request or a reply in a temporary file.
        inbuf_overflow=sys.maxsize,
        outbuf_overflow=sys.maxsize,
    )
    server.channel_class = _Channel
    server.task_dispatcher = Lanes()
    return server
