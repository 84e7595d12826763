from wsgiref.util import setup_testing_defaults

import pytest
import requests

from icodle.errors import IcodleError
from icodle.web.application import create_application
from icodle.web.site import Site

TOKEN = "0123456789abcdef"


def status(url, **options):
    return requests.get(url, **options).status_code


@pytest.mark.parametrize("path", ["/", "/static/journal.js", "/v1/model", "/nowhere"])
def test_every_reply_is_unstored_under_a_strict_policy(url, path):
    headers = requests.get(url + path).headers
    assert headers["Cache-Control"] == "no-store"
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert "Set-Cookie" not in headers


@pytest.mark.parametrize(
    ("host", "local", "public"),
    [
        ("localhost:8000", 200, 200),
        ("[::1]:8000", 200, 200),
        ("192.0.2.1", 400, 200),
        ("Journal.example:443", 400, 200),
        ("localhost.other.example", 400, 400),
        ("a b", 400, 400),
    ],
)
def test_only_the_sites_own_host_names_are_served(url, serve, host, local, public):
    assert status(url, headers={"Host": host}) == local
    assert status(serve(public=True, hosts=("journal.example",)), headers={"Host": host}) == public


def test_a_token_guards_all_but_the_health_check(serve):
    url = serve(token=TOKEN)
    assert status(f"{url}/health") == 200
    assert requests.post(f"{url}/v1/analyze", json={"text": "a"}).status_code == 401
    for wrong in ("", "Bearer", f"Bearer {TOKEN}0", "Bearer é", "Basic é", "Basic a"):
        assert status(url, headers={"Authorization": wrong}) == 401
    assert status(url, headers={"Authorization": f"Bearer {TOKEN}"}) == 200
    assert status(url, auth=("anyone", TOKEN)) == 200
    refused = requests.get(url, auth=("anyone", "wrong"), headers={"Accept": "text/html"})
    assert (refused.status_code, refused.headers["WWW-Authenticate"][:5]) == (401, "Basic")
    assert "<h1>This site needs its password" in refused.text


def test_another_sites_page_cannot_post(url):
    headers = {"Sec-Fetch-Site": "cross-site"}
    assert (
        requests.post(f"{url}/v1/analyze", json={"text": "a"}, headers=headers).status_code == 403
    )


@pytest.mark.parametrize(("public", "expected"), [(False, "403"), (True, "200")])
def test_under_another_server_a_local_site_refuses_other_computers(tickets_model, public, expected):
    environ, statuses = {"REMOTE_ADDR": "192.0.2.1"}, []
    setup_testing_defaults(environ)
    application = create_application(Site(tickets_model, public=public))
    application(environ, lambda status, headers: statuses.append(status))
    assert statuses[0].startswith(expected)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"token": "short"}, "at least 16"),
        ({"token": TOKEN, "public": True}, "one or the other"),
        ({"hosts": ("journal.example",)}, "--token"),
        ({"hosts": ("https://journal.example",), "public": True}, "not a host name"),
        ({"support_notice": " "}, "empty"),
    ],
)
def test_unsafe_choices_are_refused(tickets_model, choices, message):
    with pytest.raises(IcodleError, match=message):
        Site(tickets_model, **choices)
