import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const NAME = 'org.freedesktop.Notifications';
const ASK = `call --session --dest ${NAME} --object-path /org/freedesktop/Notifications --method ${NAME}.GetCapabilities`;

/**
 * On Linux, Electron calls the notification daemon on the main thread, and waits up to 25 s for each answer. So another
 * process asks first. Rejects if the daemon is absent or does not answer in that time.
 */
export async function daemonAnswers(): Promise<void> {
  if (process.platform !== 'linux') return;
  try {
    await promisify(execFile)('gdbus', ASK.split(' '));
  } catch (error) {
    // Without gdbus, a notification that might block is better than none.
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}
