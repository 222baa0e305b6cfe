import { fixturePath } from '../src/testing/fixtures';
import { ENGINE, test } from './support/test';

test('a CTF trace opens from an archive and from a folder', ENGINE, async ({ app }) => {
  await app.openEmpty();
  await app.drop([fixturePath('ctf/migration.tar.gz')]);
  await app.expectTrace('CTF · 3 CPUs · 6 threads · 182 ms · 7,773 events');
  await app.drop([fixturePath('ctf/clock-restart')]);
  await app.expectTrace(/CTF · 1 CPU · .* 210 events/);
});
