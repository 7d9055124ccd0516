// Joins the controls to the sources and outputs. Every change goes through `update`.

import { element, on, say, showSlider } from "./dom.js";
import { EarCard } from "./ear-card.js";
import { Meters } from "./meters.js";
import { Pad, Phone } from "./motors.js";
import { Player } from "./player.js";
import { ReelBar } from "./reel-bar.js";
import { Screen } from "./screen.js";
import { Session } from "./session.js";
import { loadSettings, saveSettings } from "./settings.js";
import { Light, Sound } from "./stand-ins.js";
import { Timing } from "./timing.js";
import { TimingCard } from "./timing-card.js";
import { Trial } from "./trial.js";
import { VideoCard } from "./video-card.js";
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
  broadcast: ["Live video", ""],
  replay: ["Replay", ""],
  film: ["Film", ""],
  empty: ["No haptics", "Choose a video with haptics below, or open a broadcast’s link."],
};
const WAS_HIDDEN =
  "Vibration stopped while this tab was hidden, as browsers require. " +
  "To watch as you feel, show the video on this page.";
const MUST_LISTEN = "Nothing shakes until this page has heard the film. Press Listen.";

const radios = (name) => [...document.getElementsByName(name)];

const settings = loadSettings();
const state = {
  link: "connecting",
  isStarted: false,
  wasHidden: false,
  trial: null,
  playerCount: LIVE_PLAYERS,
};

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
  onCues: noteTrackCues,
  onLatency: (latencyS) => timing?.noteTwitchLatency(latencyS),
  onChange: (message) => {
    say("video-note", message);
    if (screen.timeline) timing?.ear.stop(); // its card goes, and it must not listen unseen
    update();
    player.jump();
  },
});
const session = openSession();
const timing =
  session &&
  new Timing(session, settings, {
    onMove: () => player.wake(),
    onCues: noteTrackCues,
    onChange: update,
  });
const reelBar = session && new ReelBar(session, screen, () => state.isStarted && screen.play());
const earCard = session && new EarCard(session, timing, () => change({ isStarted: true }));
const videoCard = new VideoCard(screen);
const timingCard = new TimingCard({
  settings,
  timing,
  leastDelayS: session?.leastDelayS ?? 0,
  choose: chooseTiming,
});

function openSession() {
  const id = location.pathname.split("/").at(-1);
  if (!id) return null;
  return new Session(id, {
    bySegments: new URLSearchParams(location.search).has("segments"),
    onState: (link) => link !== state.link && change({ link }),
    onCues: () => player.wake(),
    onAbout: () => {
      timing.noteAbout();
      reelBar.noteAbout(timing.ear.isOn);
      update();
    },
  });
}

/** Only a little of a reel's track is held at once, so a player who has once had a cue stays. */
function noteTrackCues() {
  const playerCount = playerCountOf(trackSource());
  if (playerCount > state.playerCount) change({ playerCount });
  else player.wake();
}

/** The source that has a track of its own, if there is one. */
function trackSource() {
  return screen.timeline ? screen : (timing?.film ?? null);
}

function playerCountOf(source) {
  return 1 + (source?.timeline.controllers.at(-1) ?? 0);
}

function change(changes) {
  Object.assign(state, changes);
  update();
}

function choose(changes) {
  saveSettings(Object.assign(settings, changes));
  update();
}

function chooseTiming(changes) {
  choose(changes);
  if ("delayS" in changes) timing.giveToHand();
  else timing?.apply();
  player.jump();
  update();
}

function chosenMotors() {
  if (settings.output === "pad" || (settings.output === "auto" && pad.device)) return pad;
  return phone.isSupported ? phone : null;
}

function update() {
  const playerCount = Math.max(state.playerCount, playerCountOf(trackSource()));
  const controller = settings.controller < playerCount ? settings.controller : 0;
  const source = state.trial ?? trackSource() ?? session;
  const view = { source, controller, gain: settings.strengthPercent / 100 };
  const isPlaying = (state.isStarted || state.trial !== null) && !document.hidden;
  const outputs = [chosenMotors(), settings.sound && sound, settings.light && light].filter(
    Boolean,
  );

  pad.hasOneMotor = settings.oneMotor;
  screen.nudgeMs = settings.nudgeMs;
  if (isPlaying && settings.sound) sound.open();
  else sound.rest();
  player.configure({ ...view, source: isPlaying ? source : null, outputs });
  meters.show(view);
  wakeLock.want(state.isStarted && !document.hidden);
  showStatus();
  showControls(playerCount, controller);
  reelBar?.show();
  earCard?.show(screen.timeline !== null);
  timingCard.show(trackSource() !== null);
  videoCard.show(Boolean(timing?.film));
}

function statusName() {
  if (screen.timeline && !screen.reel) return "video";
  if (!session) return "empty";
  if (state.link !== "live") return state.link;
  if (screen.reel) return screen.reel.isReplay ? "replay" : "broadcast";
  return timing.film ? "film" : "live";
}

function showStatus() {
  const name = statusName();
  const [title, meaning] = STATES[name];
  element("status").dataset.state = name;
  say("status", title);
  say("notice", meaning || advice());
  document.title = state.isStarted && document.hidden ? "Still while hidden" : "Haptic Arcade";

  const { canVibrate, text } = describeMotors();
  say("motors-note", text);
  element("offer").hidden = canVibrate || settings.sound || settings.light;
}

function advice() {
  if (state.wasHidden) return WAS_HIDDEN;
  const isAdrift = timing?.film && timing.setBy !== "ear" && !timing.ear.isOn;
  return state.isStarted && isAdrift ? MUST_LISTEN : "";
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
}

function listenToButtons() {
  on("start", "click", () => {
    change({ isStarted: !state.isStarted, wasHidden: false, trial: null });
    if (state.isStarted) return screen.play();
    screen.reel?.pause();
    timing?.ear.stop();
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
listenToBrowser();
timing?.apply();
update();
