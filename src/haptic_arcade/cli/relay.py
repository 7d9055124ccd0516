"""haptic-arcade relay"""

import os
from pathlib import Path
from typing import Annotated

import typer

from haptic_arcade.cli.terminal import say
from haptic_arcade.errors import ArcadeError


def relay(
    bind: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 opens it to the network.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="PORT", help="47810 unless given.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where it keeps its sessions and its key.")
    ] = None,
    nats: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Share sessions with other relays, through JetStream."),
    ] = None,
    public_url: Annotated[
        str, typer.Option(metavar="URL", help="Its address as viewers know it, behind a proxy.")
    ] = "",
    certificate: Annotated[
        Path | None, typer.Option("--tls-cert", metavar="FILE", help="Serve HTTPS with this chain.")
    ] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key.")] = None,
) -> None:
    """Carry broadcasts to their viewers, until it is stopped."""
    import asyncio
    import ipaddress
    import signal

    from haptic_arcade.files import data_folder
    from haptic_arcade.relay import server
    from haptic_arcade.relay.addresses import KEY_VARIABLE, checked_url, url_of
    from haptic_arcade.relay.protocol import USUAL_PORT
    from haptic_arcade.relay.rooms import digest
    from haptic_arcade.relay.routes import Access
    from haptic_arcade.relay.sqlite_store import SqliteStore
    from haptic_arcade.relay.store import Store

    if tls_key and not certificate:
        raise ArcadeError("--tls-key needs --tls-cert.")
    tls = server.tls_context(certificate, tls_key) if certificate else None
    public_url = checked_url(public_url) if public_url else ""
    folder = data or data_folder() / "relay"
    key = os.environ.get(KEY_VARIABLE, "").strip()
    key_place = f"${KEY_VARIABLE}" if key else folder / "relay.key"
    key = key or server.saved_key(folder / "relay.key")
    try:
        is_private = not public_url and ipaddress.ip_address(bind).is_loopback
    except ValueError:
        is_private = not public_url and bind == "localhost"
    server.allow_many_sockets()

    async def serve() -> None:
        store: Store
        if nats:
            from haptic_arcade.relay.nats_store import NatsStore

            store = await NatsStore.connect(nats)
        else:
            store = SqliteStore(folder)
        running = server.Relay(store, Access(digest(key), is_private, public_url), folder)
        stopped, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
        async with running.running():
            taken = await running.listen(bind, USUAL_PORT if port is None else port, tls)
            print(f"Relay: {url_of(bind, taken, is_secure=tls is not None)}", flush=True)
            if not is_private:
                say(f"Creating a session needs the key in {key_place}.")
            await stopped.wait()

    asyncio.run(serve())
