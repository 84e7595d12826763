"""Requests a second from `icodle serve`, against a plain Django view that calls Keras's predict.

    python benchmarks/serving.py --seconds 60

Both serve the bundled network on waitress, with its default threads, on loopback. Each client
posts one corpus sentence at a time over its own connection, and shares the cores with the server.
Memory is read from /proc, so this needs Linux.
"""

import argparse
import itertools
import json
import logging
import mmap
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from icodle.data.corpus import items

SERVERS = {
    "icodle serve": [sys.executable, "-m", "icodle", "serve", "--port", "0"],
    "Django and Keras": [sys.executable, __file__, "--plain"],
}
WARM_UP_SECONDS = 3
urlpatterns = []


def serve_plain() -> None:
    import numpy as np
    import waitress
    from django.conf import settings
    from django.core.wsgi import get_wsgi_application
    from django.http import JsonResponse
    from django.urls import path

    from icodle.files import BUNDLED
    from icodle.models.words.scorer import WordScorer

    scorer = WordScorer.load(BUNDLED)

    def predict(text):
        ids = scorer.table.vocabulary.encode([text]).padded(np.array([0]))
        return scorer.network.predict(ids, verbose=0)[0].tolist()

    def view(request):
        return JsonResponse({"logits": predict(json.loads(request.body)["text"])})

    # Keras traces its graph anew for the first few lengths, and that is not to be timed.
    for item in items("dev")[:20]:
        predict(item.text)
    urlpatterns.append(path("v1/analyze", view))
    settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1"])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(get_wsgi_application(), host="127.0.0.1", port=0)
    print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
    server.run()


def client(address: str, bodies: list[bytes], until: float) -> list[float | None]:
    """The seconds that each request took, or None where it failed."""
    connection, times = HTTPConnection(address, timeout=30), []
    for body in itertools.cycle(bodies):
        if (start := time.perf_counter()) >= until:
            break
        try:
            connection.request("POST", "/v1/analyze", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            served = response.read() and response.status == 200
        except (OSError, HTTPException):
            connection.close()
            served = False
        times.append(time.perf_counter() - start if served else None)
    return times


def load(address: str, process: int, clients: int, seconds: float) -> dict[str, object]:
    bodies = [json.dumps({"text": item.text}).encode() for item in items("dev")]
    start, memory = time.perf_counter(), []
    with ThreadPoolExecutor(clients) as pool:
        shares = [bodies[number::clients] for number in range(clients)]
        running = pool.map(lambda share: client(address, share, start + seconds), shares)
        for _ in range(4):
            time.sleep(seconds / 4)
            memory.append(resident_megabytes(process))
        times = [each for own in running for each in own]
    served = [each for each in times if each is not None]
    percentiles = statistics.quantiles(served, n=100)
    return {
        "requests a second": round(len(served) / (time.perf_counter() - start), 1),
        "failed": len(times) - len(served),
        "median ms": round(1000 * percentiles[49]),
        "99th percentile ms": round(1000 * percentiles[98]),
        "MB after each quarter": memory,
    }


def resident_megabytes(process: int) -> int:
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * mmap.PAGESIZE // 2**20


def measure(command: list[str], clients: int, seconds: float) -> dict[str, object]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().strip()).netloc
            load(address, server.pid, clients, WARM_UP_SECONDS)
            return load(address, server.pid, clients, seconds)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--plain", action="store_true", help="only run the plain view's server")
    options = parser.parse_args()
    if options.plain:
        serve_plain()
        return
    rates = []
    for name, command in SERVERS.items():
        figures = measure(command, options.clients, options.seconds)
        rates.append(figures["requests a second"])
        print(f"{name}: {json.dumps(figures)}", flush=True)
    print(f"icodle serves {rates[0] / rates[1]:.1f} times as many requests.")


if __name__ == "__main__":
    main()
