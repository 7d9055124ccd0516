// The latency that Twitch's embedded player reports. Its own script, which may not run on this
// page, gets `getPlaybackStats()` from the same messages.

const ORIGIN = "https://player.twitch.tv";

/** Gives the seconds in a "message" event from the live player in that iframe, or null. */
export function twitchLatencyS({ origin, source, data }, iframe) {
  if (origin !== ORIGIN || !iframe || source !== iframe.contentWindow) return null;
  if (data?.namespace !== "twitch-embed-player-proxy" || data.eventName !== "UPDATE_STATE") {
    return null;
  }
  // It is zero for a recording, and until the stream plays.
  const latencyS = data.params?.stats?.videoStats?.hlsLatencyBroadcaster;
  return Number.isFinite(latencyS) && latencyS > 0 ? latencyS : null;
}
