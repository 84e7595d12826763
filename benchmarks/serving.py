"""Requests a second from `icodle serve`, against a plain Django view that calls Keras's predict.

    python benchmarks/serving.py data/writing

Each client posts one real entry at a time over its own connection, and shares the cores with the
server. The plain view runs on waitress with its default threads. It gives the whole entry to the
bundled model's CNN, and finds no sentences. Then one client is timed beside eight that post the
heaviest requests allowed.
"""

import argparse
import itertools
import json
import logging
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import numpy as np
import psutil
from processes import ICODLE, listening, rounded
from score import read

from icodle.reports.tables import NumberText, Table
from icodle.web.messages import LIMITS

MODELS = "bundled", "fast"
PLAIN = "Django and Keras"
WARM_UP_SECONDS = 3
HEAVY_CLIENTS = 8
urlpatterns = []


def serve_plain(texts: list[str]) -> None:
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
    for text in texts[:20]:
        predict(text)
    urlpatterns.append(path("v1/analyze", view))
    settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1"])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(get_wsgi_application(), host="127.0.0.1", port=0)
    print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
    server.run()


def client(address: str, bodies: list[dict], until: float) -> list[float | None]:
    """The seconds that each request took, or None where it failed."""
    connection, times = HTTPConnection(address, timeout=60), []
    for body in itertools.cycle([json.dumps(each).encode() for each in bodies]):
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


def latencies(times: list[float | None]) -> dict[str, object]:
    served = [each for each in times if each is not None]
    median, worst = np.percentile(served, [50, 99])
    return {
        "failed": len(times) - len(served),
        "median, ms": rounded(1000 * median),
        "99th percentile, ms": rounded(1000 * worst),
    }


def crowd(
    address: str, server: psutil.Process, texts: list[str], clients: int, seconds: float
) -> dict:
    bodies = [{"text": text} for text in texts]
    start, used, memory = time.perf_counter(), sum(server.cpu_times()[:2]), []
    with ThreadPoolExecutor(clients) as pool:
        shares = [bodies[number::clients] for number in range(clients)]
        running = pool.map(lambda share: client(address, share, start + seconds), shares)
        for _ in range(4):
            time.sleep(seconds / 4)
            memory.append(f"{server.memory_info().rss / 1e6:.0f}")
        times = [each for own in running for each in own]
    served = len(times) - times.count(None)
    return {
        "requests a second": served / (time.perf_counter() - start),
        **latencies(times),
        "CPU a request, ms": rounded(1000 * (sum(server.cpu_times()[:2]) - used) / served),
        "MB after each quarter": NumberText(", ".join(memory)),
    }


def beside_heavy(address: str, texts: list[str], seconds: float) -> dict:
    joined = "\n\n".join(texts)
    heavy = [
        {"text": joined[: LIMITS.explained_characters], "explain": True},
        {"text": joined[: LIMITS.characters]},
    ]
    until = time.perf_counter() + seconds
    with ThreadPoolExecutor(HEAVY_CLIENTS) as pool:
        shares = [[heavy[number % 2]] for number in range(HEAVY_CLIENTS)]
        running = pool.map(lambda share: client(address, share, until), shares)
        time.sleep(0.2)
        light = client(address, [{"text": text} for text in texts], until)
        failed = [each for own in running for each in own if each is None]
    return latencies(light + failed)


def table(rows: dict[str, dict], caption: str) -> str:
    header = ["server", *next(iter(rows.values()))]
    return Table(header, [[name, *row.values()] for name, row in rows.items()], caption).markdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder whose test.jsonl has the entries")
    parser.add_argument("--seconds", type=float, default=30, help="for each server")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--plain", action="store_true", help="only run the plain view's server")
    options = parser.parse_args()
    texts = [entry["text"] for entry in read(options.data / "test.jsonl")]
    if options.plain:
        serve_plain(texts)
        return
    commands = {name: [*ICODLE, "serve", "--port", 0, "--model", name] for name in MODELS}
    commands[PLAIN] = [sys.executable, __file__, options.data, "--plain"]
    crowded, beside = {}, {}
    for name, command in commands.items():
        with listening(*command) as (address, server):
            crowd(address, server, texts, options.clients, WARM_UP_SECONDS)
            crowded[name] = crowd(address, server, texts, options.clients, options.seconds)
            if name != PLAIN:
                beside[name] = beside_heavy(address, texts, options.seconds / 3)
    plain = crowded[PLAIN]["requests a second"]
    for row in crowded.values():
        rate = row["requests a second"]
        row["requests a second"] = NumberText(f"{rounded(rate)} ({rate / plain:.1f}×)")
    print(table(crowded, f"{options.clients} clients, for {options.seconds:g} seconds."))
    print(table(beside, f"One client's entries, beside {HEAVY_CLIENTS} heavy clients."))


if __name__ == "__main__":
    main()
