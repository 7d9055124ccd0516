// Shows the source: a bar for each motor, their last few seconds, and which players are shaking.

const FRAME_MS = 30;
const COLUMNS = 64;
const COLUMN_MS = 50;
const PLAYER_LIT_MS = 400;

export class Meters {
  #canvas;
  #bars;
  #players;
  #colours;
  #view = { source: null };
  #drawnMs = 0;
  #drawn = null;

  constructor({ canvas, bars, players }) {
    this.#canvas = canvas;
    this.#bars = bars;
    this.#players = players;
    this.#colours = bars.map((bar) => getComputedStyle(bar).color);
    new ResizeObserver(() => {
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      this.#drawn = null;
    }).observe(canvas);
    this.#frame(0);
  }

  /** Takes `{source, controller, gain}`. */
  show(view) {
    this.#view = view;
  }

  #frame(nowMs) {
    requestAnimationFrame((nextMs) => this.#frame(nextMs));
    if (nowMs - this.#drawnMs < FRAME_MS) return;
    this.#drawnMs = nowMs;
    const { source, controller, gain } = this.#view;
    const positionMs = source?.positionMs ?? null;
    const peak = (channel, toMs, spanMs) =>
      positionMs === null ? 0 : source.timeline.peak(channel, toMs - spanMs, toMs);
    const level = (motor, toMs) =>
      Math.min(gain * peak(2 * controller + motor, toMs, COLUMN_MS), 1);

    this.#bars.forEach((bar, motor) => {
      const percent = Math.round(100 * level(motor, positionMs));
      if (bar.value !== percent) bar.value = percent;
    });
    [...this.#players.children].forEach((label, index) => {
      const isShaking = [0, 1].some((motor) => peak(2 * index + motor, positionMs, PLAYER_LIT_MS));
      label.classList.toggle("shaking", isShaking);
    });
    // Columns keep to whole steps of time, so that they scroll without shimmering.
    const firstMs = (Math.floor(positionMs / COLUMN_MS) - COLUMNS + 1) * COLUMN_MS;
    const trace = (motor) =>
      Array.from({ length: COLUMNS }, (_, column) => level(motor, firstMs + column * COLUMN_MS));
    this.#draw([trace(0), trace(1)]);
  }

  /** The heavy motor rises from the middle, and the light one hangs from it. */
  #draw(traces) {
    if (String(traces) === this.#drawn) return;
    this.#drawn = String(traces);
    const { width, height } = this.#canvas;
    const context = this.#canvas.getContext("2d");
    const [pitch, gap] = [width / COLUMNS, devicePixelRatio];
    context.clearRect(0, 0, width, height);
    traces.forEach((levels, motor) => {
      const direction = motor ? 1 : -1;
      context.fillStyle = this.#colours[motor];
      levels.forEach((level, column) => {
        const length = Math.max(level * (height / 2 - gap), gap);
        context.globalAlpha = 0.25 + (0.75 * column) / COLUMNS;
        context.fillRect(
          column * pitch,
          height / 2 + direction * gap,
          0.6 * pitch,
          direction * length,
        );
      });
    });
  }
}
