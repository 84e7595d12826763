"""Serve a SavedModel over HTTP on this machine, with TensorFlow alone.

python examples/service.py saved_models/NAME/1 8000
curl -d '{"texts": ["I always fail."]}' http://127.0.0.1:8000
curl -d '{"texts": ["We had soup. I always fail."]}' http://127.0.0.1:8000/sentences
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import tensorflow as tf

MAX_BYTES = 1_000_000


def make_server(folder: str, port: int) -> ThreadingHTTPServer:
    signatures = tf.saved_model.load(folder).signatures

    class Handler(BaseHTTPRequestHandler):
        timeout = 30

        def do_POST(self) -> None:
            try:
                size = int(self.headers.get("Content-Length", 0))
                if not 0 <= size <= MAX_BYTES:
                    return self.reply(413, {"error": f"Send at most {MAX_BYTES:,} bytes."})
                texts = json.loads(self.rfile.read(size))["texts"]
            except (ValueError, KeyError, TypeError, RecursionError):
                texts = None
            if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
                return self.reply(400, {"error": 'Send {"texts": ["...", "..."]}.'})
            encoded = [text.encode(errors="replace") for text in texts]
            classify = signatures["sentences" if self.path == "/sentences" else "serving_default"]
            outputs = classify(text=tf.constant(encoded, tf.string))
            return self.reply(
                200, {name: value.numpy().tolist() for name, value in outputs.items()}
            )

        def reply(self, status: int, content: dict) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(content, default=bytes.decode).encode())

        def log_message(self, *_: object) -> None:
            """A request may hold private text, so none is logged."""

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    server = make_server(sys.argv[1], int(sys.argv[2]))
    print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
