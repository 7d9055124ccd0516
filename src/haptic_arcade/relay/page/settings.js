// The viewer's choices, remembered in this browser.

const KEY = "haptic-arcade-viewer";
const VERSION = 1;
export const MAX_DELAY_S = 120;
const MAX_NUDGE_MS = 500;

const between = (least, most) => (value) =>
  Number.isFinite(value) && value >= least && value <= most;
const isSwitch = (value) => typeof value === "boolean";

// For each: its default, and what a stored value must be.
const FIELDS = {
  output: ["auto", (value) => ["auto", "pad", "phone"].includes(value)],
  controller: [0, (value) => Number.isInteger(value) && between(0, 7)(value)],
  strengthPercent: [100, between(0, 200)],
  delayS: [0, between(0, MAX_DELAY_S)],
  nudgeMs: [0, between(-MAX_NUDGE_MS, MAX_NUDGE_MS)],
  oneMotor: [false, isSwitch],
  sound: [false, isSwitch],
  light: [false, isSwitch],
};

export function loadSettings() {
  let stored = null;
  try {
    stored = JSON.parse(localStorage.getItem(KEY));
  } catch {
    // Storage is forbidden or damaged, and the defaults will do.
  }
  const entries = Object.entries(FIELDS).map(([name, [fallback, isValid]]) => [
    name,
    stored?.version === VERSION && isValid(stored[name]) ? stored[name] : fallback,
  ]);
  return Object.fromEntries(entries);
}

export function saveSettings(settings) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...settings }));
  } catch {
    // They still hold until the page is closed.
  }
}
