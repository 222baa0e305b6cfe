/** The package has no types. These are the parts that `SvgContext` builds on; the rest is a canvas's 2D context. */
declare module 'svgcanvas' {
  export interface Context extends CanvasTextDrawingStyles, CanvasCompositing, CanvasFillStrokeStyles {
    imageSmoothingEnabled: boolean;
  }
  export class Context {
    constructor(size: { width: number; height: number });
    protected __currentDefaultPath: string;
    protected __currentPosition: { x?: number; y?: number };
    protected __transformMatrix: DOMMatrix;
    protected __addPathCommand(command: string): void;
    protected __closestGroupOrSvg(): SVGElement;
    getSvg(): SVGSVGElement;
    getTransform(): DOMMatrix;
    beginPath(): void;
    moveTo(x: number, y: number): void;
    lineTo(x: number, y: number): void;
    fill(): void;
    stroke(): void;
    clip(): void;
    fillRect(x: number, y: number, width: number, height: number): void;
    fillText(text: string, x: number, y: number): void;
    strokeText(text: string, x: number, y: number): void;
    drawImage(picture: OffscreenCanvas, ...numbers: number[]): void;
  }
}
