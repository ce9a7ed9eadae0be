"""A shop's list page, described as data."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, HttpUrl

from relaycore.inputs import limits
from relaycore.inputs.files import read_model
from relaycore.settings import Settings

_DEMO_NAME = "Demo shop"


def _one_host(url: HttpUrl) -> HttpUrl:
    # These characters have a meaning of their own in Chromium's proxy bypass list.
    if any(each in (url.host or "") for each in "*;,<") or url.username or (url.host or "").startswith("."):
        raise ValueError("give one host, with no wildcard and no password")
    return url


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Place = Annotated[HttpUrl, AfterValidator(_one_host)]
Selector = Annotated[str, Field(min_length=1)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class ListPage(_Section):
    url: Place
    #: An element that is there once the list has loaded, even if it is empty.
    ready: Selector
    #: The elements that each hold one item's name, and nothing else.
    item: Selector
    field: Selector
    #: What to click once an item is typed into `field`. Without one, Enter is pressed.
    button: Selector | None = None


class Walls(_Section):
    """How to recognise each kind of page at which a person must take over."""

    second_factor: Selector = "input[autocomplete=one-time-code]"
    captcha: Selector = (
        "iframe[src*=captcha]:not([src*=invisible]), iframe[src*=challenges], [data-sitekey]:not(button)"
    )
    sign_in: Selector = "input[type=password], input[autocomplete=username]"


class Shop(_Section):
    name: str = Field(min_length=1, max_length=limits.TITLE_CHARACTERS)
    #: The sites that it may reach besides the list's own.
    allow: Annotated[list[Place], BeforeValidator(_listed)] = []
    timeout_s: float = Field(20, gt=0, le=300)
    page: ListPage = Field(alias="list")
    walls: Walls = Walls()

    @property
    def places(self) -> list[str]:
        return [f"{url.host}:{url.port}" for url in (self.page.url, *self.allow)]


def demo_shop(port: int) -> Shop:
    page = {"url": f"http://127.0.0.1:{port}/list", "ready": "#list", "item": "#list li", "field": "#item"}
    return Shop.model_validate({"name": _DEMO_NAME, "list": page})


def load_shops(settings: Settings, demo_port: int = 0) -> dict[str, Shop]:
    """By name. The demo has its own, unless it is given others."""
    shops = [read_model(settings.beside_its_source("shops", path), Shop) for path in settings.shops]
    if len({shop.name.casefold() for shop in shops}) < len(shops):
        raise settings.error("shops", "two of them have the same name")
    return {shop.name: shop for shop in shops or [demo_shop(demo_port)] * settings.demo}
