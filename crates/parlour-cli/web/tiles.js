// A map from Tiled, drawn with its own tiles.
/** @import { Picture } from "./types" */
/** @import { Camera } from "./scenery.js" */
import { askIfAny } from "./api.js";

/** Nothing, unless the map has tiles and their images are to be had.
 * @returns {Promise<((pen: CanvasRenderingContext2D, camera: Camera, size: number[]) => void) | undefined>} */
export async function ownTiles() {
  /** @type {Picture | null | undefined} */
  const picture = await askIfAny({ inspector: "picture" });
  if (!picture) return undefined;
  const images = await Promise.all(picture.images.map((isThere, number) => {
    const image = new Image();
    if (isThere) image.src = `image/${number}`;
    return image.decode().then(() => image, () => undefined);
  }));
  if (!images.some(Boolean)) return undefined;
  return (pen, { x, y, cell }, [columns, rows]) => {
    const screen = pen.getTransform();
    // Neighbouring tiles would leave seams between them unless each began on a whole pixel.
    pen.imageSmoothingEnabled = false;
    for (let top = 0; top < rows; top += picture.size[1]) {
      for (let left = 0; left < columns; left += picture.size[0]) {
        const copy = screen.translate(x + left * cell, y + top * cell).scale(cell);
        if (copy.e > pen.canvas.width || copy.f > pen.canvas.height) continue;
        for (const { image: number, part, transform, opacity } of picture.stamps) {
          const [image, placed] = [images[number], copy.multiply(new DOMMatrix(transform))];
          if (!image) continue;
          const bleed = 0.5 / Math.hypot(placed.a, placed.b);
          pen.setTransform(placed);
          pen.globalAlpha = opacity;
          pen.drawImage(image, part[0], part[1], part[2], part[3], -bleed, -bleed, part[2] + 2 * bleed, part[3] + 2 * bleed);
        }
      }
    }
    pen.setTransform(screen);
    pen.globalAlpha = 1;
  };
}
