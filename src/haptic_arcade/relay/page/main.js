// Joins the controls to the sources and outputs. Every change goes through `update`.

import { Meters } from "./meters.js";
import { Pad, Phone } from "./motors.js";
import { Player } from "./player.js";
import { Screen } from "./screen.js";
import { Session } from "./session.js";
import { loadSettings, MAX_DELAY_S, saveSettings } from "./settings.js";
import { Light, Sound } from "./stand-ins.js";
import { Trial } from "./trial.js";
import { WakeLock } from "./wake-lock.js";

const LIVE_PLAYERS = 3;
const SWITCHES = ["sound", "light", "oneMotor"];
// For each state of the link: its name, and what it means for the viewer.
const STATES = {
  connecting: ["Connecting", ""],
  live: ["Live", ""],
  lost: ["Reconnecting", "The relay cannot be reached. This page will keep trying."],
  gone: ["No session", "This session does not exist, or was deleted. Ask for a new link."],
  outdated: ["Out of date", "The relay is newer than this page. Reload it."],
  video: ["Your video", ""],
  empty: ["No haptics", "Choose a video with haptics below, or open a broadcast’s link."],
};
const WAS_HIDDEN =
  "Vibration stopped while this tab was hidden, as browsers require. " +
  "To watch as you feel, show the video on this page.";

const element = (id) => document.getElementById(id);
const on = (id, type, action) => element(id).addEventListener(type, action);
const radios = (name) => [...document.getElementsByName(name)];

const settings = loadSettings();
const state = { link: "connecting", isStarted: false, wasHidden: false, trial: null };

const player = new Player();
const pad = new Pad();
const phone = new Phone();
const sound = new Sound();
const light = new Light([...element("lamps").children]);
const wakeLock = new WakeLock(element("film"));
const meters = new Meters({
  canvas: element("trace"),
  bars: [element("heavy"), element("light-motor")],
  players: element("players"),
});
const screen = new Screen(element("screen"), {
  onMove: () => player.jump(),
  onPlay: () => screen.timeline && change({ isStarted: true }),
  onChange: (message) => {
    say("video-note", message);
    update();
    player.jump();
  },
});
const session = openSession();

function openSession() {
  const id = location.pathname.split("/").at(-1);
  if (!id) return null;
  return new Session(id, {
    bySegments: new URLSearchParams(location.search).has("segments"),
    onState: (link) => link !== state.link && change({ link }),
    onCues: () => player.wake(),
  });
}

function change(changes) {
  Object.assign(state, changes);
  update();
}

function choose(changes) {
  saveSettings(Object.assign(settings, changes));
  update();
}

function delayS() {
  return Math.max(settings.delayS, session?.leastDelayS ?? 0);
}

function chooseDelay(seconds) {
  const allowedS = Math.min(Math.max(seconds, session.leastDelayS), MAX_DELAY_S);
  choose({ delayS: Math.round(1000 * allowedS) / 1000 });
  session.setDelay(delayS());
  player.jump();
}

function chosenMotors() {
  if (settings.output === "pad" || (settings.output === "auto" && pad.device)) return pad;
  return phone.isSupported ? phone : null;
}

function update() {
  const playerCount = Math.max(LIVE_PLAYERS, 1 + (screen.timeline?.controllers.at(-1) ?? 0));
  const controller = settings.controller < playerCount ? settings.controller : 0;
  const source = state.trial ?? (screen.timeline ? screen : session);
  const view = { source, controller, gain: settings.strengthPercent / 100 };
  const isPlaying = (state.isStarted || state.trial !== null) && !document.hidden;
  const outputs = [chosenMotors(), settings.sound && sound, settings.light && light].filter(
    Boolean,
  );

  pad.hasOneMotor = settings.oneMotor;
  if (isPlaying && settings.sound) sound.open();
  else sound.rest();
  player.configure({ ...view, source: isPlaying ? source : null, outputs });
  meters.show(view);
  wakeLock.want(state.isStarted && !document.hidden);
  showStatus();
  showControls(playerCount, controller);
}

/** Leaves the same words alone, or a screen reader would repeat them. */
function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function showStatus() {
  const name = screen.timeline ? "video" : session ? state.link : "empty";
  const [title, meaning] = STATES[name];
  element("status").dataset.state = name;
  say("status", title);
  say("notice", meaning || (state.wasHidden ? WAS_HIDDEN : ""));
  document.title = state.isStarted && document.hidden ? "Still while hidden" : "Haptic Arcade";

  const { canVibrate, text } = describeMotors();
  say("motors-note", text);
  element("offer").hidden = canVibrate || settings.sound || settings.light;
}

function describeMotors() {
  const motors = chosenMotors();
  const able = (text) => ({ canVibrate: true, text });
  const unable = (text) => ({ canVibrate: false, text });
  // Browsers add the vendor's and product's numbers to the name.
  if (motors === pad && pad.device) return able(`On ${pad.device.id.replace(/\s*\(.*/, "")}.`);
  if (motors === phone && phone.isLikely)
    return able("On this phone. Silent mode may keep it still.");
  if (settings.output === "phone") return unable("This browser cannot vibrate this device.");
  if (pad.connected.length) return unable("This browser cannot vibrate your gamepad.");
  if (motors === pad) return unable("No gamepad yet. Connect one, and press any button on it.");
  return unable(
    "This browser cannot vibrate this device. If you have a gamepad, press a button on it.",
  );
}

function showControls(playerCount, controller) {
  say("start", state.isStarted ? "Stop" : "Start");
  element("start").classList.toggle("started", state.isStarted);
  for (const radio of radios("output")) radio.checked = radio.value === settings.output;
  radios("player").forEach((radio, index) => {
    radio.checked = index === controller;
    radio.parentElement.hidden = index >= playerCount;
  });
  for (const name of SWITCHES) radios(name)[0].checked = settings[name];
  element("one-motor").hidden = chosenMotors() !== pad;
  showSlider("strength", settings.strengthPercent, `${settings.strengthPercent}%`);
  say("strength-shown", `${settings.strengthPercent}%`);

  // A track keeps its video's time, so a delay meant for a stream would only spoil it.
  element("delay-card").hidden = !session || screen.timeline !== null;
  showSlider("delay-slider", delayS(), `${delayS()} seconds`);
  if (document.activeElement !== element("delay")) element("delay").value = delayS();
  element("close-video").hidden = !screen.isShowing;
}

function showSlider(id, value, spoken) {
  const slider = element(id);
  slider.value = value;
  slider.setAttribute("aria-valuetext", spoken);
  slider.style.setProperty(
    "--filled",
    `${(100 * (value - slider.min)) / (slider.max - slider.min)}%`,
  );
}

function listenToButtons() {
  on("start", "click", () => {
    change({ isStarted: !state.isStarted, wasHidden: false, trial: null });
    if (state.isStarted) screen.play();
  });
  on("test", "click", () => {
    const trial = new Trial(radios("player").findIndex((radio) => radio.checked));
    change({ trial });
    setTimeout(() => state.trial === trial && change({ trial: null }), trial.durationMs);
  });
  on("offer", "click", () => {
    choose({ sound: true, light: true });
    element("start").focus(); // this button is gone now
  });
}

function listenToSettings() {
  on("outputs", "change", ({ target }) => choose({ output: target.value }));
  on("players", "change", ({ target }) => choose({ controller: Number(target.value) }));
  on("switches", "change", ({ target }) => choose({ [target.name]: target.checked }));
  on("strength", "input", ({ target }) => choose({ strengthPercent: target.valueAsNumber }));
  on("delay-slider", "input", ({ target }) => chooseDelay(target.valueAsNumber));
  on("delay", "change", ({ target }) => {
    if (Number.isFinite(target.valueAsNumber)) chooseDelay(target.valueAsNumber);
    target.value = delayS();
  });
  for (const button of element("nudges").children) {
    button.addEventListener("click", () => {
      chooseDelay(delayS() + Number(button.value));
      element("delay").value = delayS();
      say("delay-spoken", `${delayS()} seconds`);
    });
  }
}

function listenToVideo() {
  const takeFile = (action) => (event) => {
    const [file] = event.target.files;
    if (file) action(file);
    event.target.value = ""; // so that the same file can be chosen again
  };
  on("address-form", "submit", (event) => {
    event.preventDefault();
    screen.showAddress(element("address").value);
  });
  on(
    "video-file",
    "change",
    takeFile((file) => screen.showFile(file)),
  );
  on(
    "track-file",
    "change",
    takeFile((file) => screen.chooseTrack(file)),
  );
  on("close-video", "click", () => {
    screen.close();
    element("address").focus();
  });
}

function listenToBrowser() {
  addEventListener("gamepadconnected", update);
  addEventListener("gamepaddisconnected", update);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) session?.checkClock(); // ours stands still while a phone sleeps
    change({ wasHidden: state.isStarted });
  });
}

listenToButtons();
listenToSettings();
listenToVideo();
listenToBrowser();
if (session) {
  element("delay").min = element("delay-slider").min = session.leastDelayS;
  session.setDelay(delayS());
}
update();
