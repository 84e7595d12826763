import threading
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest

from icodle.forms import FORMS
from icodle.inference.manifest import Manifest, Thresholds
from icodle.inference.model import Model
from icodle.scoring import ANY, FAMILIARITY, RISK, WHICH
from icodle.web.server import create_server
from icodle.web.site import Site

CUES = {
    "loser": ["labeling"],
    "always": ["overgeneralization"],
    "ruined": ["magnification", "labeling"],
    "hopeless": ["all_or_nothing", "mental_filter", "labeling"],
    "invoice": ["<i>billing</i>"],
    "parcel": ["delivery"],
}


class CueScorer:
    """Scores by single words, so that each kind of verdict comes whatever model is bundled."""

    def __init__(self, labels):
        self.labels = labels

    def logits(self, texts):
        logits = np.full((len(texts), len(self.labels) + 3), -5, np.float32)
        for row, text in zip(logits, texts, strict=True):
            cued = [label for cue, labels in CUES.items() if cue in text for label in labels]
            row[WHICH] = [8 * (label in cued) for label in self.labels]
            row[ANY] = 5 if cued else -5
            row[RISK] = 5 if "want to die" in text else -5
            row[FAMILIARITY] = "ü" not in text
        return logits


def cue_model(labels=tuple(FORMS), has_none=True, risk="own"):
    manifest = Manifest(
        name="cues",
        kind="words",
        labels=labels,
        has_none=has_none,
        unit="sentence",
        risk=risk,
        thresholds=Thresholds(label=0.4, familiarity=0.5),
    )
    return Model(manifest, CueScorer(labels))


@pytest.fixture(scope="session")
def tickets_model():
    return cue_model(("<i>billing</i>", "delivery"), has_none=False, risk="none")


@pytest.fixture(scope="session")
def running_site():
    """A site on a loopback port, by its address, for the length of a `with`."""

    @contextmanager
    def run(model=None, port=0, **choices):
        server = create_server(Site(model or cue_model(), **choices), "127.0.0.1", port)
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.effective_port}"
        finally:
            # With no channels left, the server's own loop ends.
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
            thread.join()

    return run


@pytest.fixture(scope="module")
def serve(running_site):
    """Start a site on a free loopback port, and return its address."""
    with ExitStack() as stack:
        yield lambda *model, **choices: stack.enter_context(running_site(*model, **choices))


@pytest.fixture(scope="module")
def url(serve):
    return serve()
