/** Vertices by falling gain. Of equals the one set last comes first, which makes moves follow each other along a cut. */
export class GainHeap {
  size = 0;
  /** From index 1. */
  private readonly vertices: Int32Array;
  private readonly gains: Int32Array;
  private readonly times: Int32Array;
  /** By vertex: its index, or 0. */
  private readonly places: Int32Array;
  private time = 0;

  constructor(vertices: number) {
    this.vertices = new Int32Array(vertices + 1);
    this.gains = new Int32Array(vertices + 1);
    this.times = new Int32Array(vertices + 1);
    this.places = new Int32Array(vertices);
  }

  topGain(): number {
    return this.gains[1];
  }

  clear(): void {
    for (let at = 1; at <= this.size; at++) this.places[this.vertices[at]] = 0;
    this.size = 0;
    this.time = 0;
  }

  /** Adds the vertex, or changes its gain. */
  set(vertex: number, gain: number): void {
    this.settle(this.places[vertex] || ++this.size, vertex, gain, ++this.time);
  }

  pop(): number {
    const top = this.vertices[1];
    const last = this.size--;
    this.settle(1, this.vertices[last], this.gains[last], this.times[last]);
    this.places[top] = 0;
    return top;
  }

  /** Fills the hole at `at`, moving it up or down. */
  private settle(at: number, vertex: number, gain: number, time: number): void {
    const { vertices, gains, times, places, size } = this;
    for (;;) {
      let next = at >> 1;
      if (next === 0 || gains[next] > gain || (gains[next] === gain && times[next] > time)) {
        next = 2 * at;
        if (next > size) break;
        const right = next + 1;
        if (right <= size && (gains[right] - gains[next] || times[right] - times[next]) > 0) next = right;
        if ((gains[next] - gain || times[next] - time) < 0) break;
      }
      vertices[at] = vertices[next];
      gains[at] = gains[next];
      times[at] = times[next];
      places[vertices[at]] = at;
      at = next;
    }
    vertices[at] = vertex;
    gains[at] = gain;
    times[at] = time;
    places[vertex] = at;
  }
}
