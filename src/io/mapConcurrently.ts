/** Hides the latency of small reads, and stays far below any limit on open files. */
const CONCURRENCY = 32;

/** Results are in the order of the items. The first failure rejects, and no item is started after it. */
export async function mapConcurrently<T, R>(items: T[], map: (item: T) => Promise<R>): Promise<R[]> {
  const results = new Array<R>(items.length);
  let next = 0;
  async function work(): Promise<void> {
    try {
      while (next < items.length) {
        const index = next++;
        results[index] = await map(items[index]);
      }
    } catch (error) {
      next = items.length;
      throw error;
    }
  }
  await Promise.all(Array.from({ length: Math.min(CONCURRENCY, items.length) }, work));
  return results;
}
