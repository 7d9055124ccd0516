// Turns sound into coarse band energies, the same rows as sync/bands.py. It can run in a worklet.

export const ROW_MS = 10;
export const BANDS = 16;

const ROWS_PER_S = 1000 / ROW_MS;
const FULL_SCALE_LEVEL = 36;
const WINDOW_MS = 30;
const LOWEST_HZ = 100;
const HIGHEST_HZ = 3800;
const KNEE_HZ = 700;

export class BandMeter {
  #sampleHz;
  #window;
  #ring;
  #spectrum;
  #binPlaces;
  // With a spare band at each end, for the outer slopes of the first and last triangles.
  #powers = new Float64Array(BANDS + 3);
  #sampleCount = 0;
  #rowCount = 0;

  constructor(sampleHz) {
    this.#sampleHz = sampleHz = Math.round(sampleHz);
    const size = Math.floor((sampleHz * WINDOW_MS) / 1000);
    const fftSize = 2 ** Math.ceil(Math.log2(size));
    const hann = tabulate(size, (index) => Math.sin((Math.PI * (index + 0.5)) / size) ** 2);
    const toMeanSquare = Math.sqrt(2 / (fftSize * hann.reduce((sum, each) => sum + each ** 2, 0)));
    this.#window = hann.map((each) => each * toMeanSquare);
    this.#ring = new Float32Array(size);
    this.#spectrum = new Spectrum(fftSize);
    const warp = (hz) => Math.log((KNEE_HZ + hz) / (KNEE_HZ + LOWEST_HZ));
    this.#binPlaces = tabulate(Math.floor((HIGHEST_HZ * fftSize) / sampleHz) + 1, (bin) =>
      Math.max(0, ((BANDS + 1) * warp((bin * sampleHz) / fftSize)) / warp(HIGHEST_HZ)),
    );
  }

  /** Takes the next mono samples, and gives the rows that they complete, one after another. */
  push(samples) {
    const total = this.#sampleCount + samples.length;
    const due = Math.floor((total * ROWS_PER_S) / this.#sampleHz) - this.#rowCount;
    const rows = new Uint8Array(due * BANDS);
    let taken = 0;
    const takeUntil = (end) => {
      while (this.#sampleCount < end) {
        this.#ring[this.#sampleCount++ % this.#ring.length] = samples[taken++];
      }
    };
    for (let row = 0; row < due; row++) {
      takeUntil(Math.floor((++this.#rowCount * this.#sampleHz) / ROWS_PER_S));
      this.#measure(rows, row * BANDS);
    }
    takeUntil(total);
    return rows;
  }

  #measure(rows, start) {
    const [ring, powers] = [this.#ring, this.#powers.fill(0)];
    const oldest = this.#sampleCount % ring.length;
    this.#spectrum.take(
      ring.length,
      (index) => this.#window[index] * ring[(oldest + index) % ring.length],
    );
    this.#binPlaces.forEach((place, bin) => {
      const [below, power] = [Math.floor(place), this.#spectrum.powerAt(bin)];
      powers[below] += power * (below + 1 - place);
      powers[below + 1] += power * (place - below);
    });
    for (let band = 0; band < BANDS; band++) {
      const level = Math.round(Math.log2(powers[band + 1]) + FULL_SCALE_LEVEL);
      rows[start + band] = Number.isFinite(level) ? Math.min(Math.max(level, 0), 255) : 0;
    }
  }
}

/** A radix-2 Fourier transform, in arrays that are made once. */
class Spectrum {
  #real;
  #imaginary;
  #cosines;
  #sines;
  #reversed;

  constructor(size) {
    this.#real = new Float64Array(size);
    this.#imaginary = new Float64Array(size);
    this.#cosines = tabulate(size / 2, (index) => Math.cos((2 * Math.PI * index) / size));
    this.#sines = tabulate(size / 2, (index) => -Math.sin((2 * Math.PI * index) / size));
    this.#reversed = new Uint32Array(size);
    for (let index = 1; index < size; index++) {
      this.#reversed[index] = (this.#reversed[index >> 1] >> 1) + (index & 1) * (size / 2);
    }
  }

  /** Transforms `count` samples, padded with zeros. */
  take(count, sampleAt) {
    const [real, imaginary] = [this.#real.fill(0), this.#imaginary.fill(0)];
    const [cosines, sines, size] = [this.#cosines, this.#sines, real.length];
    for (let index = 0; index < count; index++) real[this.#reversed[index]] = sampleAt(index);
    for (let half = 1; half < size; half *= 2) {
      const stride = size / (2 * half);
      for (let start = 0; start < size; start += 2 * half) {
        for (let even = start, turn = 0; even < start + half; even++, turn += stride) {
          const odd = even + half;
          const turnedReal = real[odd] * cosines[turn] - imaginary[odd] * sines[turn];
          const turnedImaginary = real[odd] * sines[turn] + imaginary[odd] * cosines[turn];
          real[odd] = real[even] - turnedReal;
          imaginary[odd] = imaginary[even] - turnedImaginary;
          real[even] += turnedReal;
          imaginary[even] += turnedImaginary;
        }
      }
    }
  }

  powerAt(bin) {
    return this.#real[bin] ** 2 + this.#imaginary[bin] ** 2;
  }
}

function tabulate(length, valueAt) {
  return Float64Array.from({ length }, (_, index) => valueAt(index));
}
