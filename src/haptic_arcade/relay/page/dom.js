// Short ways to reach and change the page.

export const element = (id) => document.getElementById(id);
export const on = (id, type, action) => element(id).addEventListener(type, action);

/** Leaves the same words alone, or a screen reader would repeat them. */
export function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function showSlider(id, value, spoken) {
  const slider = element(id);
  slider.value = value;
  slider.setAttribute("aria-valuetext", spoken);
  slider.style.setProperty(
    "--filled",
    `${(100 * (value - slider.min)) / (slider.max - slider.min)}%`,
  );
}
