import { MINUTE } from '../../../shared/time.ts';
import { at, list, shape, text } from '../../objects/codec.ts';
import { qualifiedResource, type Kind } from '../../objects/kind.ts';
import { Refusals } from '../api/refusals.ts';
import { parseJson } from '../api/response.ts';
import { statusOf } from '../transport/failure.ts';
import { LIMITS } from '../transport/limits.ts';
import type { SyncOptions } from './collection.ts';

/** A new group also shows at once, as a new APIService, for users who may watch those. */
const REFRESH_MS = 10 * MINUTE;

const apiGroup = shape({
  name: at('name', text),
  preferred: at('preferredVersion.version', text),
  versions: at('versions', list(shape({ version: at('version', text) }))),
});
const groupList = shape({ groups: at('groups', list(apiGroup)) });
const resourceList = shape({ resources: at('resources', list(shape({ name: at('name', text) }))) });
const versionInfo = shape({ version: at('gitVersion', text) });

export type Discovered =
  | { state: 'served'; version: string }
  | { state: 'absent' }
  | { state: 'asking' }
  | { state: 'failed'; error: unknown };

interface GroupResources {
  /** The best version that serves each resource. */
  versions?: Map<string, string>;
  error?: unknown;
  outdated: boolean;
}

/** Which kinds a server has, and its version. A 403 cannot tell whether a kind is installed; this can. */
export class Discovery {
  serverVersion: string | undefined;
  readonly #options: SyncOptions;
  /** Each group's versions, the preferred one first. */
  #groups: Map<string, string[]> | undefined;
  /** Why there are no groups yet, once asking has failed. */
  #error: unknown;
  readonly #resources = new Map<string, GroupResources>();
  readonly #refusals: Refusals;
  #freshUntil = 0;
  #asking: AbortSignal | undefined;
  /** That of the last poll that found the server. */
  #signal: AbortSignal | undefined;

  constructor(options: SyncOptions) {
    this.#options = options;
    this.#refusals = new Refusals(options.client.clock);
  }

  /** Every group, and `resource.group` for those that have been looked up. */
  get served(): string[] {
    const resources = [...this.#resources].flatMap(([group, { versions }]) =>
      [...(versions?.keys() ?? [])].map((resource) => qualifiedResource({ resource, group })),
    );
    return [...(this.#groups?.keys() ?? []), ...resources];
  }

  find({ group, resource, optional, versionVaries }: Kind): Discovered {
    // Nearly every server has v1, so it is tried without waiting a round trip for the groups.
    if (!optional && !(versionVaries && this.#groups)) return { state: 'served', version: 'v1' };
    if (!this.#groups) return this.#error === undefined ? { state: 'asking' } : { state: 'failed', error: this.#error };
    const [preferred] = this.#groups.get(group) ?? [];
    if (preferred === undefined) return { state: 'absent' };
    if (!optional) return { state: 'served', version: preferred };
    const { versions, error } = this.#resources.get(group) ?? {};
    if (!versions) return error === undefined ? { state: 'asking' } : { state: 'failed', error };
    const version = versions.get(resource);
    return version === undefined ? { state: 'absent' } : { state: 'served', version };
  }

  /** Asks which resources the groups of these kinds have. A group's preferred version need not serve all of them. */
  lookUp(kinds: readonly Kind[]): void {
    for (const { group, optional } of kinds) {
      const versions = optional && this.#groups?.get(group);
      if (!versions || !this.#signal || this.#resources.get(group)?.outdated === false) continue;
      const entry = { ...this.#resources.get(group), outdated: false };
      this.#resources.set(group, entry);
      void this.#readGroup(group, versions, entry, this.#signal);
    }
  }

  expire(): void {
    this.#freshUntil = 0;
  }

  async refresh(signal: AbortSignal): Promise<void> {
    const { client, changed } = this.#options;
    this.#signal = signal;
    for (const entry of this.#resources.values())
      entry.outdated ||= entry.error !== undefined && statusOf(entry.error) !== 403;
    if (this.#asking?.aborted === false || client.clock.now() < this.#freshUntil) return;
    this.#asking = signal;
    this.#freshUntil = client.clock.now() + REFRESH_MS;
    const [groups, version] = await Promise.allSettled([this.#get('/apis', signal), this.#get('/version', signal)]);
    if (this.#asking === signal) this.#asking = undefined;
    if (version.status === 'fulfilled') this.serverVersion = versionInfo.fromJson(version.value).version || undefined;
    if (groups.status === 'fulfilled') {
      const served = groupList.fromJson(groups.value).groups.map(({ name, preferred, versions }) => {
        const all = new Set([preferred, ...versions.map((each) => each.version)].filter(Boolean));
        return [name, [...all]] as const;
      });
      this.#groups = new Map(served.map(([name, versions]) => [name, [...versions]]));
      for (const entry of this.#resources.values()) entry.outdated = true;
    } else {
      if (statusOf(groups.reason) === 403) this.#refusals.add();
      if (this.#refusals.waitMs === 0) this.expire();
      this.#error = signal.aborted ? undefined : groups.reason;
    }
    changed();
  }

  async #readGroup(group: string, versions: string[], entry: GroupResources, signal: AbortSignal): Promise<void> {
    try {
      const lists = await Promise.all(
        versions.map(async (version) => {
          const { resources } = resourceList.fromJson(
            await this.#get(`/apis/${group}/${encodeURIComponent(version)}`, signal),
          );
          return resources.map(({ name }) => [name, version] as const);
        }),
      );
      entry.versions = new Map(lists.reverse().flat());
      entry.error = undefined;
    } catch (error) {
      if (signal.aborted) entry.outdated = true;
      else entry.error = error;
      // The group may have been removed.
      if (statusOf(error) === 404) this.expire();
    }
    if (!signal.aborted) this.#options.changed();
  }

  async #get(path: string, signal: AbortSignal): Promise<unknown> {
    return parseJson((await this.#options.client.get(path, { signal, mostBytes: LIMITS.pageBytes })).body);
  }
}
