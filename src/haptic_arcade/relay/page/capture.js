// Sound from the microphone or a shared tab, in mono blocks of `{samples, sampleHz, startMs}`.
// `startMs` is when the first sample was heard, by `performance.now()`. It may be late, not early.

// Each of these would bend the very onsets that the relay matches.
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
// Some seconds of them, which wait while the page is busy.
const KEPT_BLOCKS = 400;
const OLDEST_STAMP_MS = 10_000;

/** Its message is a sentence for the viewer. */
export class CaptureError extends Error {}

export const canCapture = {
  microphone: Boolean(navigator.mediaDevices?.getUserMedia),
  tab: Boolean(navigator.mediaDevices?.getDisplayMedia),
};

/** Captures "microphone" or "tab" until `signal` aborts. `onEnd` is called if the source goes. */
export async function capture(source, { signal, onBlock, onEnd }) {
  const stream = await (source === "tab" ? askForTab() : askForMicrophone());
  const release = () => stream.getTracks().forEach((track) => track.stop());
  if (signal.aborted) return release();
  signal.addEventListener("abort", release);
  const [track] = stream.getAudioTracks();
  if (!track) {
    throw new CaptureError("No sound was shared. Choose a tab, and turn on sharing its audio.");
  }
  track.addEventListener("ended", onEnd, { signal });
  if (globalThis.MediaStreamTrackProcessor) readTrack(track, signal, onBlock);
  else await readThroughWorklet(track, signal, onBlock);
}

function askForMicrophone() {
  return navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED }).catch(({ name }) => {
    const reasons = {
      NotAllowedError:
        "The microphone was refused. Allow it in this site’s settings, and try again.",
      NotFoundError: "This device has no microphone.",
    };
    throw new CaptureError(
      reasons[name] ?? "The microphone could not be opened. Another app may be using it.",
    );
  });
}

async function askForTab() {
  try {
    const controller = globalThis.CaptureController && new CaptureController();
    // The browser would switch to the shared tab, and a hidden page cannot vibrate.
    controller?.setFocusBehavior?.("no-focus-change");
    // Browsers share no sound without a picture, so ask for the least.
    const video = { displaySurface: "browser", frameRate: 1, height: 120 };
    return await navigator.mediaDevices.getDisplayMedia({ audio: UNPROCESSED, video, controller });
  } catch {
    throw new CaptureError("No tab was shared.");
  }
}

/** When a block that was complete at `arrivalMs` began, by the latency that its track reports. */
function estimateStartMs(track, arrivalMs, lengthMs) {
  return arrivalMs - lengthMs - 1000 * (track.getSettings().latency ?? 0);
}

/** The better way, since each block comes with the browser's own time of capture. */
async function readTrack(track, signal, onBlock) {
  const processor = new MediaStreamTrackProcessor({ track, maxBufferSize: KEPT_BLOCKS });
  for await (const data of processor.readable) {
    const [nowMs, stampMs] = [performance.now(), data.timestamp / 1000];
    // Some versions stamp by another clock.
    const isOurClock = Math.abs(nowMs - stampMs) < OLDEST_STAMP_MS;
    const startMs = isOurClock ? stampMs : estimateStartMs(track, nowMs, data.duration / 1000);
    const block = { samples: monoOf(data), sampleHz: data.sampleRate, startMs };
    data.close();
    if (signal.aborted) return;
    onBlock(block);
  }
}

function monoOf(data) {
  const [mono, plane] = [0, 1].map(() => new Float32Array(data.numberOfFrames));
  for (let planeIndex = 0; planeIndex < data.numberOfChannels; planeIndex++) {
    data.copyTo(plane, { planeIndex, format: "f32-planar" });
    plane.forEach((sample, index) => (mono[index] += sample / data.numberOfChannels));
  }
  return mono;
}

/** Sound waits in a queue on its way to a worklet, for a time that cannot be read. */
async function readThroughWorklet(track, signal, onBlock) {
  const context = new AudioContext();
  signal.addEventListener("abort", () => context.close());
  await context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
  if (signal.aborted) return;
  const node = new AudioWorkletNode(context, "capture", {
    channelCount: 1,
    channelCountMode: "explicit",
  });
  node.port.onmessage = ({ data: { samples, wallMs } }) => {
    if (signal.aborted) return;
    const sampleHz = context.sampleRate;
    const arrivalMs = performance.now() - (Date.now() - wallMs);
    const startMs = estimateStartMs(track, arrivalMs, (1000 * samples.length) / sampleHz);
    onBlock({ samples, sampleHz, startMs });
  };
  // The node's output is silence. Some browsers run only what leads to the destination.
  context.createMediaStreamSource(new MediaStream([track])).connect(node);
  node.connect(context.destination);
  // A call or a locked screen suspends it.
  const resume = () => context.resume().catch(() => {});
  context.addEventListener("statechange", resume, { signal });
  document.addEventListener("visibilitychange", resume, { signal });
  resume();
}
