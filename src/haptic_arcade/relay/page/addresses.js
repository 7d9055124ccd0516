// Turns an address that a viewer typed into something to show.

/** Its message is a sentence for the viewer. */
export class AddressError extends Error {}

/** Gives `{kind, address}`, where `kind` is "Twitch", "YouTube", "HLS" or "file". */
export function videoAt(typed) {
  const address = parse(typed.trim());
  const site = address.hostname.replace(/^(www|m|player)\./, "");
  const path = address.pathname.split("/").filter(Boolean);
  if (site === "twitch.tv")
    return { kind: "Twitch", address: twitchEmbed(path, address.searchParams) };
  if (["youtube.com", "youtube-nocookie.com", "youtu.be"].includes(site)) {
    return { kind: "YouTube", address: youTubeEmbed(site, path, address.searchParams) };
  }
  return { kind: /\.m3u8$/i.test(address.pathname) ? "HLS" : "file", address: address.href };
}

function parse(typed) {
  // People leave out the scheme, as in twitch.tv/name.
  const isBare = /^[\w-]+(\.[\w-]+)+(:\d+)?\//.test(typed);
  try {
    const address = new URL(isBare ? `https://${typed}` : typed);
    if (["http:", "https:"].includes(address.protocol)) return address;
  } catch {
    // It gets the same advice as any other scheme.
  }
  throw new AddressError("Give an address that starts with https:// or http://.");
}

function twitchEmbed(path, query) {
  const video = path[0] === "videos" ? (path[1] ?? "") : query.get("video");
  const [key, value] =
    video === null ? ["channel", path[0] ?? query.get("channel")] : ["video", video];
  if (!/^\w+$/.test(value ?? "")) {
    throw new AddressError(
      "Give the address of a Twitch channel or video, such as twitch.tv/name.",
    );
  }
  const id = key === "video" ? value.replace(/^v?/, "v") : value;
  return `https://player.twitch.tv/?${new URLSearchParams({ [key]: id, parent: location.hostname })}`;
}

function youTubeEmbed(site, path, query) {
  const inPath = ["live", "embed", "shorts"].includes(path[0]) ? path[1] : null;
  const id = site === "youtu.be" ? path[0] : (inPath ?? query.get("v"));
  if (!/^[\w-]{11}$/.test(id ?? "")) {
    throw new AddressError(
      "Give the address of one YouTube video or stream, from its Share button.",
    );
  }
  return `https://www.youtube-nocookie.com/embed/${id}?autoplay=1&playsinline=1`;
}
