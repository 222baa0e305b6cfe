const widthsByFont = new Map<string, Map<string, number>>();

/** Measured once for each text in each font. */
export function textWidth(context: CanvasRenderingContext2D, text: string, font = context.font): number {
  const widths = widthsByFont.get(font) ?? new Map<string, number>();
  widthsByFont.set(font, widths);
  if (!widths.has(text)) widths.set(text, context.measureText(text).width);
  return widths.get(text) as number;
}

/** As much of `text` as fits, or nothing if that would be too little to read. */
export function fitText(context: CanvasRenderingContext2D, text: string, width: number, font = context.font): string {
  const whole = textWidth(context, text, font);
  if (whole <= width) return text;
  const letters = Math.floor((text.length * width) / whole) - 2;
  return letters >= 5 ? `${text.slice(0, letters)}…` : '';
}

/** On a span, the prefix that all MPI calls share is the first thing to go. */
export function fitName(context: CanvasRenderingContext2D, text: string, width: number, font = context.font): string {
  return textWidth(context, text, font) <= width ? text : fitText(context, text.replace(/^MPI_/, ''), width, font);
}
