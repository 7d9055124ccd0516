"""This machine, as others on its network know it."""

import contextlib
import socket

import ifaddr


def own_addresses() -> list[str]:
    """Those of IPv4 that another computer might reach. Many networks do not resolve names.

    The first is the one on the default route, rather than that of some virtual bridge.
    """
    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # this only looks up a route, and sends nothing
        usable.sort(key=probe.getsockname()[0].__ne__)
    return usable
