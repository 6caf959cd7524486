"""Connections are only ever attempted to our own servers; 127.0.9.9 plays the private network."""

from ipaddress import ip_address

import pytest

from smartcrawler.errors import InputError
from smartcrawler.fetch import Fetcher, guard
from smartcrawler.fetch.errors import AddressRefusedError, TransportError
from smartcrawler.fetch.guard import Guard
from tests.support.fetching import Budget, get, settings, visit
from tests.support.server import redirect, reply, serve


@pytest.fixture
async def private():
    async with serve({"*": "secret"}, "127.0.9.9") as server:
        yield server
    assert server.log == []


@pytest.mark.parametrize(
    "address",
    [
        *("0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.1", "169.254.1.1", "172.16.0.1"),
        *("192.0.0.100", "192.168.1.1", "198.18.0.1", "224.0.0.1", "255.255.255.255"),
        *("::", "::1", "fe80::1", "fec0::1", "fd00::1", "ff0e::1", "2001::1", "::10.0.0.1"),
        *("::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::"),
    ],
)
def test_addresses_that_are_not_public_are_not_permitted(address):
    assert not Guard([]).permits(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34"])
def test_public_addresses_are_permitted(address):
    assert Guard([]).permits(ip_address(address))


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.9.9", "127.0.9.9.", "127.2313", "2130708745", "0x7f000909", "0177.0.011.011"),
        *("[::ffff:127.0.9.9]", "[::ffff:7f00:909]", "１２７。０。９。９", "%31%32%37.0.9.9"),
        *("127.0.0.1@127.0.9.9", "inside.test"),
    ],
)
async def test_every_spelling_is_refused_directly_and_by_redirect(fetcher, names, private, host):
    names["inside.test"] = "127.0.9.9"
    target = f"http://{host}:{private.port}/"
    budget = Budget()
    async with serve({"/": redirect(target)}) as site:
        for url in (target, site.url()):
            with pytest.raises(AddressRefusedError, match="--allow-net"):
                await get(visit(fetcher, lambda _: True, budget), url)
    assert budget.spent == len(site.log)


async def test_robots_txt_cannot_redirect_to_a_private_address(fetcher, private):
    async with serve({"/robots.txt": redirect(private.url("/robots.txt"))}) as site:
        with pytest.raises(AddressRefusedError):
            await get(visit(fetcher), site.url())


async def test_a_name_that_changes_between_check_and_connection_is_refused(
    fetcher, private, monkeypatch
):
    answers = iter(["127.0.0.1"])

    async def rebinding(_):
        return [ip_address(next(answers, "127.0.9.9"))]

    monkeypatch.setattr(guard, "look_up", rebinding)
    monkeypatch.setattr(guard, "NAME_LIFETIME", -1)
    with pytest.raises(AddressRefusedError):
        await get(visit(fetcher), f"http://fickle.test:{private.port}/")


async def test_only_the_permitted_addresses_of_a_name_are_used(names):
    names["mixed.test"] = "127.0.9.9 127.0.0.1"
    found = await Guard(["127.0.0.0/24"]).resolve("mixed.test", 80)
    assert [entry["host"] for entry in found] == ["127.0.0.1"]


def through(proxy):
    return Fetcher(settings(proxy=f"http://ada:hunter2@127.0.9.8:{proxy.port}"))


async def test_a_proxy_carries_requests_even_for_names_only_it_knows():
    async with serve({"/": "by proxy"}, "127.0.9.8") as proxy, through(proxy) as fetcher:
        assert (await get(visit(fetcher), "http://far.test/")).body == b"by proxy"
    assert [entry.headers["Host"] for entry in proxy.log] == ["far.test"] * 2
    assert "Proxy-Authorization" in proxy.log[0].headers
    assert "Authorization" not in proxy.log[0].headers


async def test_behind_a_proxy_the_guard_refuses_what_it_can_see(names, private):
    names["inside.test"] = "127.0.9.9"
    async with serve(host="127.0.9.8") as proxy, through(proxy) as fetcher:
        for url in (private.url(), f"http://inside.test:{private.port}/"):
            with pytest.raises(AddressRefusedError):
                await get(visit(fetcher), url)
    assert proxy.log == []


async def test_a_proxys_refusal_does_not_show_its_password():
    async with serve({"*": reply(status=407)}, "127.0.9.8") as proxy, through(proxy) as fetcher:
        with pytest.raises(TransportError) as failure:
            await get(visit(fetcher), "https://far.test/")
    assert str(failure.value) == "far.test: the proxy answered HTTP 407"
    assert proxy.log[0].method == "CONNECT"


@pytest.mark.parametrize("proxy", ["socks5://ada:hunter2@127.0.0.1:1080", "http://", "a:b:c"])
async def test_an_unusable_proxy_setting_is_named(proxy):
    with pytest.raises(InputError, match="give an HTTP proxy"):
        await Fetcher(settings(proxy=proxy)).__aenter__()
