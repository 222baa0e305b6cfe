export const RANKS_PER_NODE = 16;
export const DIRECTIONS = [0, 1, 2, 3];

/** The rank to the east, west, south or north on a periodic square grid. Direction `d ^ 1` is the opposite of `d`. */
export function neighbour(ranks: number, rank: number, direction: number): number {
  const side = Math.sqrt(ranks);
  const step = direction & 1 ? side - 1 : 1;
  const [x, y] = [rank % side, Math.floor(rank / side)];
  return direction < 2 ? y * side + ((x + step) % side) : ((y + step) % side) * side + x;
}

export const nodeName = (rank: number): string => `node${Math.floor(rank / RANKS_PER_NODE)}`;
