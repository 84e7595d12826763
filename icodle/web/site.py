"""What the operator chooses about a site."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address

from django.http import HttpRequest

from icodle.errors import IcodleError
from icodle.forms import are_forms
from icodle.inference.model import Model
from icodle.reports.wording import SUPPORT_NOTICE

ENVIRON_KEY = "icodle.site"
SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Site:
    model: Model
    token: str | None = field(default=None, repr=False)
    public: bool = False
    hosts: tuple[str, ...] = ()
    """The names that the site goes by, besides localhost."""
    support_notice: str = SUPPORT_NOTICE

    def __post_init__(self) -> None:
        if self.token and self.public:
            raise IcodleError("A public site asks for no token. Give one or the other.")
        # An empty token is most often a variable that was never set.
        guarded = self.token is not None and not self.public
        if guarded and not re.fullmatch(f"[!-~]{{{SHORTEST_TOKEN},}}", self.token or ""):
            raise IcodleError(
                f"The token must be at least {SHORTEST_TOKEN} ASCII characters, with no spaces. "
                "`openssl rand -hex 16` makes one."
            )
        if not self.support_notice.strip():
            raise IcodleError("The support notice is empty. Say where a person can find help.")
        for host in self.hosts:
            if not re.fullmatch(r"[A-Za-z0-9_.-]+", host):
                raise IcodleError(f'"{host}" is not a host name. Leave out the scheme and port.')
            self.check_reach(host)

    @property
    def is_local(self) -> bool:
        """Whether it serves this computer alone."""
        return not (self.token or self.public)

    @property
    def of_forms(self) -> bool:
        return are_forms(self.model.labels)

    def check_reach(self, host: str) -> None:
        if self.is_local and not is_loopback(host):
            raise IcodleError(
                f'Other computers can reach "{host}". Give a token (--token or ICODLE_TOKEN), '
                "or say that anyone may use the site (--public or ICODLE_PUBLIC=1)."
            )


def site_of(request: HttpRequest) -> Site:
    return request.META[ENVIRON_KEY]


def is_loopback(host: str) -> bool:
    return ip_address(host).is_loopback if is_address(host) else host.lower() == "localhost"


def is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
