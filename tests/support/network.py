"""A bad network between a browser and the hub, as a relay on loopback."""

import asyncio
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Network:
    """Use it in a `with`, and open `network.through(link)` in place of the link."""

    def __init__(self, url, delay_s=0.0):
        #: Added to each round trip, half in each direction.
        self.delay_s = delay_s
        self._hub = urlsplit(url)
        self._loses, self._open, self._dead = set(), set(), set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        starting = asyncio.start_server(self._relay, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(starting, self._loop).result()
        self.url = f"{self._hub.scheme}://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def through(self, link):
        return link.replace(f"{self._hub.scheme}://{self._hub.netloc}", self.url)

    def cut(self, only_answers=False):
        """Lose all that is sent, and tell neither end. With `only_answers`, requests still reach the hub."""
        self._loses = {"answers"} if only_answers else {"requests", "answers"}

    def restore(self):
        """A connection that has lost anything stays silent, as it would after a router's restart."""
        self._loses = set()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self):
        self._server.close()
        for each in self._open:
            each.transport.abort()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    async def _relay(self, from_browser, to_browser):
        self._open.add(to_browser)
        try:
            from_hub, to_hub = await asyncio.open_connection(self._hub.hostname, self._hub.port)
        except OSError:
            to_browser.close()
            return
        self._open.add(to_hub)
        await asyncio.gather(
            # A lost request silences the answers too, or heartbeats would keep a dead connection looking alive.
            self._carry("requests", from_browser, to_hub, silences={to_hub, to_browser}),
            self._carry("answers", from_hub, to_browser, silences={to_browser}),
        )

    async def _carry(self, direction, reader, writer, silences):
        under_way = asyncio.Queue()

        async def deliver():
            data = True
            while data:
                arrives_at, data = await under_way.get()
                await asyncio.sleep(arrives_at - self._loop.time())
                if direction in self._loses:
                    self._dead |= silences
                if writer not in self._dead and not writer.is_closing():
                    writer.write(data) if data else writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await reader.read(65536):
                under_way.put_nowait((self._loop.time() + self.delay_s / 2, data))
        under_way.put_nowait((self._loop.time() + self.delay_s / 2, b""))
        await delivering
