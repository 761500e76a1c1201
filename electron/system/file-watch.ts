import { existsSync, readlinkSync, realpathSync, statSync, watch, type FSWatcher } from 'node:fs';
import path from 'node:path';

/** kubectl and many editors empty a file and then fill it; a change is read once it has been quiet this long. */
const SETTLE_MS = 150;
/** Network and virtual file systems send no events. */
const SWEEP_MS = 15_000;
const MOST_LINKS = 4;

function linkTarget(link: string): string | undefined {
  try {
    return path.resolve(realpathSync(path.dirname(link)), readlinkSync(link));
  } catch {
    return undefined;
  }
}

/**
 * A file's own watch is lost when the file is replaced, so watch the nearest folder that exists. If the file or its
 * folder is a symbolic link, either end of the link may change.
 */
function placesOf(target: string, linksLeft = MOST_LINKS): string[] {
  const parent = path.dirname(target);
  let folder = parent;
  while (!existsSync(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
  const places = [target, folder];
  if (linksLeft === 0) return places;
  const [realTarget, realParent] = [linkTarget(target), linkTarget(parent)];
  if (realTarget) places.push(...placesOf(realTarget, linksLeft - 1));
  if (realParent)
    places.push(path.dirname(parent), ...placesOf(path.join(realParent, path.basename(target)), linksLeft - 1));
  return places;
}

/** A watch stays with the folder that it began on, so another folder at the same path must count as new. */
function folderIdentity(place: string): string | undefined {
  try {
    const stats = statSync(place, { bigint: true });
    // A new folder is often given the inode of the one just removed.
    return stats.isDirectory() ? [stats.dev, stats.ino, stats.birthtimeNs].join() : undefined;
  } catch {
    return undefined;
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
      // Watch first, so that no change falls between the look and the watch.
      arm();
      const now = look();
      settling = undefined;
      if (now !== seen) {
        settle(now);
        return;
      }
      if (now === reported) return;
      reported = now;
      changed();
    }, SETTLE_MS).unref();
  }

  function nudge(): void {
    if (!settling) settle(look());
  }

  function arm(): void {
    const wanted = new Map(
      targets.flatMap((target) => placesOf(target)).map((place) => [folderIdentity(place), place]),
    );
    for (const [identity, watcher] of watchers) if (!wanted.has(identity) && watchers.delete(identity)) watcher.close();
    for (const [identity, folder] of wanted) {
      if (identity === undefined || watchers.has(identity)) continue;
      try {
        watchers.set(identity, watch(folder, { persistent: false }, nudge).on('error', nudge));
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
