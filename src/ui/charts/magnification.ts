/** Present enlarges the workspace with a transform. Layout is still in CSS pixels, but a pointer's place and a canvas's detail are not. */
let scale = 1;

export function setMagnification(next: number): void {
  scale = next;
}

/** A length on screen, such as between a pointer and an element's edge, in the workspace's CSS pixels. */
export const unmagnified = (length: number): number => length / scale;

/** Device pixels for each of the workspace's CSS pixels. */
export const pixelRatio = (): number => devicePixelRatio * scale;
