import { MINUTE } from '../../../shared/time.ts';
import { at, list, shape, text } from '../../objects/codec.ts';
import { parseJson } from '../api/response.ts';
import { LIMITS } from '../transport/limits.ts';
import type { SyncOptions } from './collection.ts';

/** A new group also shows at once, as a new APIService, for users who may watch those. */
const REFRESH_MS = 10 * MINUTE;

const groupList = shape({
  groups: at('groups', list(shape({ name: at('name', text), version: at('preferredVersion.version', text) }))),
});
const versionInfo = shape({ version: at('gitVersion', text) });

/** Which API groups a server has, and its version. A 403 cannot tell whether a kind is installed; this can. */
export class Discovery {
  /** Each group's preferred version. */
  groups: ReadonlyMap<string, string> | undefined;
  /** Why there are no groups yet, once asking has failed. */
  error: unknown;
  serverVersion: string | undefined;
  readonly #options: SyncOptions;
  #freshUntil = 0;
  #asking: AbortSignal | undefined;

  constructor(options: SyncOptions) {
    this.#options = options;
  }

  expire(): void {
    this.#freshUntil = 0;
  }

  async refresh(signal: AbortSignal): Promise<void> {
    if (this.#asking?.aborted === false || this.#options.client.clock.now() < this.#freshUntil) return;
    this.#asking = signal;
    this.#freshUntil = this.#options.client.clock.now() + REFRESH_MS;
    const { client, changed } = this.#options;
    const [groups, version] = await Promise.allSettled(
      ['/apis', '/version'].map(async (path) =>
        parseJson((await client.get(path, { signal, mostBytes: LIMITS.pageBytes })).body),
      ),
    );
    if (this.#asking === signal) this.#asking = undefined;
    if (version?.status === 'fulfilled') this.serverVersion = versionInfo.fromJson(version.value).version || undefined;
    if (groups?.status === 'fulfilled') {
      this.groups = new Map(groupList.fromJson(groups.value).groups.map((group) => [group.name, group.version]));
    } else {
      this.expire();
      this.error = signal.aborted ? undefined : groups?.reason;
    }
    changed();
  }
}
