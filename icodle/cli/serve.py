import os
from typing import Annotated

from typer import Option

from icodle.cli.options import FLAG_HELP, RISK_HELP, ModelFolder


def serve(
    model: ModelFolder = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    token: Annotated[
        str | None, Option(envvar="ICODLE_TOKEN", help="A secret that every client must give.")
    ] = None,
    public: Annotated[
        bool, Option("--public", envvar="ICODLE_PUBLIC", help="Serve anyone, with no token.")
    ] = False,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", envvar="ICODLE_HOSTS", help="A host name that the site goes by."),
    ] = None,
    support_notice: Annotated[
        str | None,
        Option(
            envvar="ICODLE_SUPPORT_NOTICE", help="What to say at words of suicide or self-harm."
        ),
    ] = None,
    flag_threshold: Annotated[
        float | None, Option(metavar="P", envvar="ICODLE_FLAG_THRESHOLD", help=FLAG_HELP)
    ] = None,
    risk_threshold: Annotated[
        float | None, Option(metavar="P", envvar="ICODLE_RISK_THRESHOLD", help=RISK_HELP)
    ] = None,
) -> None:
    """Start the journal page and the HTTP API."""
    from icodle.models.loading import load
    from icodle.progress import note
    from icodle.reports.wording import SUPPORT_NOTICE
    from icodle.web.server import create_server
    from icodle.web.site import Site

    if token is None:
        token = os.environ.get("ICODLE_TOKEN")  # Typer passes over an empty one.
    loaded = load(model, flag_threshold=flag_threshold, risk_threshold=risk_threshold)
    site = Site(loaded, token, public, tuple(allow_host or ()), support_notice or SUPPORT_NOTICE)
    server = create_server(site, host, port)
    address = f"[{host}]" if ":" in host else host
    print(f"http://{address}:{server.effective_port}/", flush=True)
    if token:
        note("In a browser, give the token as the password, with any user name.")
    note("Open that address in a browser. No text is kept. Ctrl-C stops the site.")
    server.run()
