"""A queue and threads for each size of request, so that a light one never waits for a heavy one."""

import math
import re

from waitress.channel import HTTPChannel
from waitress.task import ThreadedTaskDispatcher

THREADS = {8_000: 4, 40_000: 2, math.inf: 1}
"""By the most work that a lane takes, in bytes of text. One long text already uses every core."""
EXPLAIN_COST = 20
"""An explanation scores a sentence again for each of its words."""
_EXPLAINS = re.compile(rb'"explain"\s*:\s*true')


class Lanes:
    """Stands in for waitress's one task dispatcher."""

    def __init__(self) -> None:
        self._lanes = {limit: ThreadedTaskDispatcher() for limit in THREADS}
        for limit, lane in self._lanes.items():
            lane.set_thread_count(THREADS[limit])

    def add_task(self, channel: HTTPChannel) -> None:
        stream = channel.requests[0].get_body_stream()
        body = stream.read()
        stream.seek(0)
        work = len(body) * (EXPLAIN_COST if _EXPLAINS.search(body) else 1)
        next(lane for limit, lane in self._lanes.items() if work <= limit).add_task(channel)

    def shutdown(self) -> None:
        for lane in self._lanes.values():
            lane.shutdown()
