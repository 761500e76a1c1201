import { existsSync, realpathSync, statSync, watch, type FSWatcher } from 'node:fs';
import path from 'node:path';

/** kubectl and many editors empty a file and then fill it; a change is read once it has been quiet this long. */
const SETTLE_MS = 150;
/** Network and virtual file systems send no events. */
const SWEEP_MS = 15_000;

/** A file's own watch is lost when the file is replaced, so watch the nearest folder that exists. */
function foldersOf(target: string): string[] {
  let folder = path.dirname(target);
  while (!existsSync(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
  try {
    const real = realpathSync(target);
    return [folder, statSync(real).isDirectory() ? real : path.dirname(real)];
  } catch {
    return [folder];
  }
}

function fingerprint(target: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(target);
    return [ino, size, mtimeMs, ctimeMs].join();
  } catch {
    return '';
  }
}

/** Calls back once a change to any of these files or folders has settled. They need not exist yet. */
export function watchPaths(targets: readonly string[], changed: () => void): () => void {
  const watchers = new Map<string, FSWatcher>();
  const look = (): string => targets.map(fingerprint).join(';');
  let reported = look();
  let settling: NodeJS.Timeout | undefined;

  function settle(seen: string): void {
    settling = setTimeout(() => {
      const now = look();
      settling = undefined;
      if (now !== seen) {
        settle(now);
        return;
      }
      arm();
      if (now === reported) return;
      reported = now;
      changed();
    }, SETTLE_MS).unref();
  }

  function nudge(): void {
    if (!settling) settle(look());
  }

  function arm(): void {
    const wanted = new Set(targets.flatMap(foldersOf));
    for (const [folder, watcher] of watchers) if (!wanted.has(folder) && watchers.delete(folder)) watcher.close();
    for (const folder of wanted) {
      try {
        if (!watchers.has(folder)) watchers.set(folder, watch(folder, { persistent: false }, nudge).on('error', nudge));
      } catch {
        // Out of watches, or not permitted: the sweep covers this folder.
      }
    }
  }

  arm();
  const sweep = setInterval(nudge, SWEEP_MS).unref();
  return () => {
    clearInterval(sweep);
    clearTimeout(settling);
    for (const watcher of watchers.values()) watcher.close();
  };
}
