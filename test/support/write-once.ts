/** A program that makes one write of the given kind, with the product's own code, and prints what was reported. */
import path from 'node:path';
import * as z from 'zod/mini';
import { SettingsStore } from '../../electron/settings/store.ts';
import { Log } from '../../electron/system/log.ts';
import { mastheadPaths } from '../../electron/system/paths.ts';
import { StoredRecord } from '../../electron/system/stored-record.ts';
import { messageOf } from '../../shared/wording.ts';

const NOBODY = 65534;
const paths = mastheadPaths();

const WRITES: Record<string, () => unknown> = {
  async settings() {
    const store = await SettingsStore.open(paths.settings);
    const stop = store.watch(() => undefined);
    await store
      .edit([{ path: ['intervalSeconds'], value: 7 }])
      .catch((error: unknown) => console.log(messageOf(error)));
    stop();
    console.log(`interval ${store.settings.intervalSeconds}`);
  },
  record: () => new StoredRecord(path.join(paths.data, 'record.json'), z.string(), '', console.log).save('new'),
  log: () => new Log(paths.logs).write('new'),
};

// Permissions do not apply to root. The modules have been loaded, so the checkout need not be readable from here on.
if (process.env.AS_ORDINARY_USER && process.getuid?.() === 0) {
  process.setgid?.(NOBODY);
  process.setuid?.(NOBODY);
}
await WRITES[process.argv[2]]();
