// The controls for a video that the viewer brings.

import { element, on } from "./dom.js";

export class VideoCard {
  #screen;

  constructor(screen) {
    this.#screen = screen;
    on("address-form", "submit", (event) => {
      event.preventDefault();
      screen.showAddress(element("address").value);
    });
    onFile("video-file", (file) => screen.showFile(file));
    onFile("track-file", (file) => screen.chooseTrack(file));
    on("close-video", "click", () => {
      screen.close();
      element("address").focus();
    });
  }

  /** A film is watched in the room. */
  show(isFilm) {
    const hasOwnVideo = this.#screen.isShowing && !this.#screen.reel;
    element("video-card").hidden = isFilm && !hasOwnVideo;
    element("close-video").hidden = !hasOwnVideo;
  }
}

function onFile(id, action) {
  on(id, "change", ({ target }) => {
    const [file] = target.files;
    if (file) action(file);
    target.value = ""; // so that the same file can be chosen again
  });
}
