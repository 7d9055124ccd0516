"""Many viewers in one process: python -m benchmarks.crowd URL COUNT.

It says "ready", notes every message until a line comes on its input, and then prints what came.
"""

import asyncio
import collections
import gc
import json
import sys
import time

import numpy as np
from picows import WSListener, WSMsgType, ws_connect

from haptic_arcade.relay.server import allow_many_sockets

AT_ONCE = 100


class Viewer(WSListener):
    def __init__(self):
        self.times_s, self.messages = [], []

    def on_ws_frame(self, _transport, frame):
        if frame.msg_type == WSMsgType.TEXT:
            self.times_s.append(time.time())
            self.messages.append(sys.intern(frame.get_payload_as_ascii_text()))


def outcome(viewers):
    texts = {text for viewer in viewers for text in viewer.messages}
    cues = {text: np.reshape(json.loads(text)["cues"], (-1, 4)) for text in texts}
    heard, late_ms = collections.Counter(), []
    for viewer in viewers:
        own = [cues[text] for text in viewer.messages]
        every = np.concatenate(own)
        heard[every[:, 1:3].astype(int).tobytes()] += 1
        late_ms.append(1000 * np.repeat(viewer.times_s, list(map(len, own))) - every[:, 0])
    median, p99, most = np.percentile(np.concatenate(late_ms), (50, 99, 100)).round(1)
    return {
        "heard": [np.frombuffer(each, int).reshape(-1, 2).tolist() for each in heard],
        "messages": sum(len(viewer.messages) for viewer in viewers),
        "median_ms": median,
        "p99_ms": p99,
        "latest_ms": most,
    }


async def main(url, count):
    allow_many_sockets()
    links = []
    for start in range(0, count, AT_ONCE):
        joining = (ws_connect(Viewer, url) for _ in range(min(AT_ONCE, count - start)))
        links += await asyncio.gather(*joining)
    await asyncio.sleep(0.5)
    for _, viewer in links:
        viewer.__init__()
    gc.disable()  # a collection here would pass for the server's latency
    print("ready", flush=True)
    await asyncio.to_thread(input)
    print(json.dumps(outcome([viewer for _, viewer in links])))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
