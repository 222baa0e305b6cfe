/** `npm run screenshots` takes the manual's pictures and the gallery's thumbnails; with `-- ID…`, only those samples' thumbnails. */
import { CATALOGUE } from '../src/ui/gallery/catalogue';
import { withPage } from './page';
import { takeThumbnails } from './thumbnails';
import { takeTour } from './tour';

const ids = process.argv.slice(2);
const unknown = ids.find((id) => !CATALOGUE.some((sample) => sample.id === id));
if (unknown) throw new Error(`There is no sample “${unknown}”.`);

await withPage(async (page) => {
  const app = page.url();
  if (ids.length === 0) await takeTour(page, app);
  for (const sample of CATALOGUE)
    if (ids.length === 0 || ids.includes(sample.id)) await takeThumbnails(page, app, sample);
});
