// The video on the page. With a track, it is a source for the player.

import { AddressError, videoAt } from "./addresses.js";
import { spansOfMp4 } from "./mp4.js";
import { ReelVideo } from "./reel-video.js";
import { Timeline } from "./timeline.js";
import { twitchLatencyS } from "./twitch.js";
import { MAX_TRACK_BYTES, spansOfWebVtt, TrackError } from "./webvtt.js";

const MOVES = [
  "playing",
  "pause",
  "seeking",
  "seeked",
  "waiting",
  "ratechange",
  "ended",
  "emptied",
];
const HLS_TYPE = "application/vnd.apple.mpegurl";
export const NO_HLS = "This browser cannot play HLS. A current Chrome or Safari can.";
const CONVERT = "“haptic-arcade track convert FILE track.vtt” makes a track file for this page.";

export class Screen {
  /** The session's own video, while that is what is shown. */
  reel = null;
  nudgeMs = 0;
  #frame;
  #video;
  #listeners;
  #embed = null;
  #embeddedTrack = null;
  #chosenTrack = null;
  // The file of each kind that was chosen last, so that a slower, earlier read is dropped.
  #videoFile = null;
  #trackFile = null;

  /** `onChange` is given a sentence for the viewer, and `onLatency` seconds, or null for none. */
  constructor(frame, listeners) {
    this.#frame = frame;
    this.#listeners = listeners;
    this.#video = frame.querySelector("video");
    for (const move of MOVES) this.#video.addEventListener(move, listeners.onMove);
    this.#video.addEventListener("play", () => this.reel?.isPreview || listeners.onPlay());
    this.#video.addEventListener("error", () => {
      if (this.reel) return; // it recovers by itself
      listeners.onChange("This browser could not play that video. Check its address and format.");
    });
    addEventListener("message", (event) => {
      const latencyS = twitchLatencyS(event, this.#embed);
      if (latencyS !== null) listeners.onLatency(latencyS);
    });
  }

  get canPlayHls() {
    return Boolean(this.#video.canPlayType(HLS_TYPE));
  }

  get isShowing() {
    return !this.#frame.hidden;
  }

  /** Null unless there is both a track and a video whose time can be read. */
  get timeline() {
    if (this.reel) return this.reel.timeline;
    return this.#video.hasAttribute("src") ? (this.#chosenTrack ?? this.#embeddedTrack) : null;
  }

  get rate() {
    return this.#video.playbackRate;
  }

  get positionMs() {
    const { paused, seeking, ended, readyState, currentTime } = this.#video;
    const isStalled = readyState < HTMLMediaElement.HAVE_FUTURE_DATA || this.rate <= 0;
    const placeMs = this.reel ? this.reel.placeMs : 1000 * currentTime;
    if (paused || seeking || ended || isStalled || placeMs === null) return null;
    return placeMs - this.nudgeMs * this.rate;
  }

  play() {
    if (this.reel) return this.reel.play();
    // If it is refused, the video's own controls remain.
    if (this.#video.hasAttribute("src")) this.#video.play().catch(() => {});
  }

  showReel(session, onFailure) {
    this.#clear();
    const onChange = () => this.#listeners.onChange("");
    const { onCues, onPlay } = this.#listeners;
    this.reel = new ReelVideo(this.#video, session, { onChange, onCues, onPlay, onFailure });
    this.#video.hidden = this.#frame.hidden = false;
    onChange();
  }

  showAddress(typed) {
    try {
      const { kind, address } = videoAt(typed);
      if (kind === "HLS" && !this.canPlayHls) throw new AddressError(NO_HLS);
      this.#clear();
      if (kind === "Twitch" || kind === "YouTube") this.#showEmbed(kind, address);
      else this.#showVideo(address);
      this.play();
      this.#listeners.onChange("The video is at the top of the page.");
    } catch (error) {
      if (!(error instanceof AddressError)) throw error;
      this.#listeners.onChange(error.message);
    }
  }

  async showFile(file) {
    this.#clear();
    this.#videoFile = file;
    this.#showVideo(URL.createObjectURL(file));
    this.#listeners.onChange(`Reading ${file.name}…`);
    const { timeline, message } = await readTrack(file, spansOfMp4);
    if (file !== this.#videoFile) return;
    this.#embeddedTrack = timeline;
    if (this.#video.error) return; // that has been said, and matters more
    this.#listeners.onChange(
      this.#chosenTrack ? summary(this.#trackFile, this.#chosenTrack) : message,
    );
  }

  async chooseTrack(file) {
    this.#trackFile = file;
    const { timeline, message } = await readTrack(file, async () => {
      if (file.size > MAX_TRACK_BYTES) throw new TrackError("it is too large for a browser");
      return spansOfWebVtt(await file.text());
    });
    if (file !== this.#trackFile) return;
    this.#chosenTrack = timeline;
    this.#listeners.onChange(
      timeline && timeline !== this.timeline ? `${message} Now choose its video.` : message,
    );
  }

  close() {
    this.#clear();
    this.#chosenTrack = this.#trackFile = null;
    this.#listeners.onChange("");
  }

  #showVideo(address) {
    this.#video.src = address;
    this.#video.hidden = this.#frame.hidden = false;
  }

  #showEmbed(site, address) {
    this.#embed = Object.assign(document.createElement("iframe"), {
      title: `${site} player`,
      allow: "autoplay; fullscreen; encrypted-media",
      // YouTube refuses a page that does not name itself. This keeps back the session's id.
      referrerPolicy: "strict-origin",
      src: address,
    });
    this.#frame.append(this.#embed);
    this.#frame.hidden = false;
  }

  #clear() {
    // A track that was chosen for the last video does not belong to the next.
    if (this.#video.hasAttribute("src") && !this.reel) this.#chosenTrack = this.#trackFile = null;
    this.reel?.close();
    if (this.#videoFile) URL.revokeObjectURL(this.#video.src);
    this.#video.removeAttribute("src");
    this.#video.load();
    this.#embed?.remove();
    this.reel = this.#embed = this.#embeddedTrack = this.#videoFile = null;
    this.#video.hidden = this.#frame.hidden = true;
    this.#listeners.onLatency(null);
  }
}

async function readTrack(file, spansOf) {
  try {
    const timeline = new Timeline();
    timeline.addSpans((await spansOf(file)) ?? []);
    if (!timeline.isEmpty) return { timeline, message: summary(file, timeline) };
    return { timeline: null, message: `No haptics found in ${file.name}. ${CONVERT}` };
  } catch (error) {
    if (!(error instanceof TrackError || error instanceof DOMException)) throw error;
    const message = `The track in ${file.name} cannot be read: ${error.message}. ${CONVERT}`;
    return { timeline: null, message };
  }
}

function summary(file, timeline) {
  const players = timeline.controllers.map((controller) => `player ${controller + 1}`);
  return `${file.name} has haptics for ${new Intl.ListFormat("en").format(players)}.`;
}
