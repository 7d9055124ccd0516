// The title of a session's video or film. A video appears by itself, and can be closed or saved.

import { element, on, say } from "./dom.js";
import { NO_HLS } from "./screen.js";

const INSTEAD = "You get the live vibration without it.";

export class ReelBar {
  #session;
  #screen;
  #onShow;
  #offeredId = null;
  #hasFailed = false;

  constructor(session, screen, onShow) {
    this.#session = session;
    this.#screen = screen;
    this.#onShow = onShow;
    on("reel-switch", "click", () => (screen.reel ? screen.close() : this.#showVideo()));
  }

  get #video() {
    const { reel } = this.#session.about;
    return reel?.kind === "video" ? reel : null;
  }

  /** A viewer who is listening, or has brought a video, is left in peace. */
  noteAbout(isListening) {
    const [video, screen] = [this.#video, this.#screen];
    if (screen.reel && screen.reel.id !== video?.id) screen.close();
    if (video?.is_finished) screen.reel?.noteFinished();
    if (!video || video.id === this.#offeredId) return;
    this.#offeredId = video.id;
    this.#hasFailed = false;
    if (screen.canPlayHls && !screen.isShowing && !isListening) this.#showVideo();
  }

  show() {
    const [video, screen, { reel }] = [this.#video, this.#screen, this.#session.about];
    element("reel-title").hidden = !reel?.title;
    say("reel-title", reel?.title ?? "");
    element("reel-actions").hidden = !video || !(screen.canPlayHls || video.is_finished);
    element("reel-switch").hidden = !screen.canPlayHls;
    say("reel-switch", screen.reel ? "Hide video" : "Show video");
    element("download").hidden = !video?.is_finished;
    if (video) element("download").href = this.#session.reelAddress(video.id, "video.mp4");
    say("reel-note", video ? this.#note() : "");
  }

  #note() {
    const instead = this.#video.is_finished ? "You can still download it." : INSTEAD;
    if (!this.#screen.canPlayHls) return `This broadcast has a video. ${NO_HLS} ${instead}`;
    if (this.#hasFailed) return `This browser could not play the broadcast’s video. ${instead}`;
    return this.#screen.reel?.isWaiting ? "Waiting for the broadcast’s video…" : "";
  }

  #showVideo() {
    this.#hasFailed = false;
    this.#screen.showReel(this.#session, () => {
      this.#hasFailed = true;
      this.#screen.close();
    });
    this.#onShow();
  }
}
