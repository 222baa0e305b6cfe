/** The ways in which a collective can be broken into messages. `analysis/traffic/algorithms.ts` has the messages. */

/** By family of operations. A `v` or `w` variant belongs to the family of its plain form. */
export const ALGORITHMS = {
  barrier: ['bruck', 'recursive-doubling', 'linear'],
  bcast: ['binomial', 'binary-tree', 'pipeline', 'linear'],
  reduce: ['binomial', 'binary-tree', 'pipeline', 'linear'],
  allreduce: ['recursive-doubling', 'rabenseifner', 'ring', 'linear'],
  gather: ['binomial', 'linear'],
  scatter: ['binomial', 'linear'],
  allgather: ['bruck', 'recursive-doubling', 'ring', 'linear'],
  alltoall: ['pairwise', 'bruck'],
  reduce_scatter: ['recursive-halving', 'ring'],
  scan: ['linear', 'recursive-doubling'],
} as const;

export type Family = keyof typeof ALGORITHMS;

export type Algorithm<Of extends Family = Family> = (typeof ALGORITHMS)[Of][number];

export const FAMILIES = Object.keys(ALGORITHMS) as Family[];

/** A family that is left out gets an algorithm by the size of each call and its number of ranks. */
export type AlgorithmChoice = { [Of in Family]?: Algorithm<Of> };

/** From words such as `allreduce:ring`. `=` may stand for the colon, and case and `MPI_` do not matter. */
export function readAlgorithms(words: string[]): AlgorithmChoice {
  const pairs = words.map((word) => {
    const [name, value = ''] = word.trim().toLowerCase().replace(/^mpi_/, '').split(/[:=]/);
    const family = FAMILIES.find((each) => each === name.replaceAll('-', '_'));
    if (!family) throw new Error(`"${name}" is not one of ${FAMILIES.join(', ')}.`);
    const algorithm = ALGORITHMS[family].find((each) => each === value.replaceAll('_', '-'));
    if (!algorithm) throw new Error(`The algorithms for ${family} are ${ALGORITHMS[family].join(', ')}.`);
    return [family, algorithm];
  });
  return Object.fromEntries(pairs);
}

export const writeAlgorithms = (choice: AlgorithmChoice): string[] =>
  FAMILIES.flatMap((family) => (choice[family] ? [`${family}:${choice[family]}`] : []));
