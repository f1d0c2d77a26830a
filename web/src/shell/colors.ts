import type { MantineColorsTuple } from "@mantine/core";

type Rgb = number[];

const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];

const parse = (hex: string): Rgb => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
const write = (color: Rgb) => `#${color.map((part) => Math.round(part).toString(16).padStart(2, "0")).join("")}`;
const mix = (from: Rgb, to: Rgb, share: number) => from.map((part, at) => part + ((to[at] ?? 0) - part) * share);

function luminance(color: Rgb) {
  const [r = 0, g = 0, b = 0] = color.map((part) => (part <= 10 ? part / 3294 : ((part / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function until(color: Rgb, step: (color: Rgb) => Rgb, enough: (luminance: number) => boolean) {
  let result = color;
  while (!enough(luminance(result))) result = step(result);
  return result;
}

/**
 * Ten shades of any colour. Shade 6 carries white text, and is text on light grey, at over 4.5:1.
 * Shade 4 does as well on the dark theme's surfaces.
 */
export function shades(hex: string): MantineColorsTuple {
  const given = parse(hex);
  const darker = (color: Rgb) => mix(color, BLACK, 0.02);
  // Brightening keeps the colour vivid, where white alone would wash it out.
  const brighter = (color: Rgb) => mix(color, WHITE, 0.012).map((part) => Math.min(255, part * 1.02));
  const strong = until(given, darker, (value) => value <= 0.145);
  const bright = until(given, brighter, (value) => value >= 0.36);
  return [
    ...[0.9, 0.8, 0.6, 0.3, 0].map((share) => mix(bright, WHITE, share)),
    mix(bright, strong, 0.5),
    ...[0, 0.13, 0.26, 0.38].map((share) => mix(strong, BLACK, share)),
  ].map(write) as unknown as MantineColorsTuple;
}
