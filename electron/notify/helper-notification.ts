import type { Alert } from '../../shared/alerts.ts';
import { notificationBody } from './markup.ts';

/** How long terminal-notifier stays to hear of a click. */
const CLICK_WAIT_SECONDS = 600;

interface Extras {
  icon?: string;
  /** Not on Linux, where older versions of notify-send refuse a notification that has an action. */
  clicked?: () => void;
}

/** Shows an alert through node-notifier's helper programs, which run without a shell. Rejects with the reason. */
export async function showThroughHelper({ title, body }: Alert, { icon, clicked }: Extras = {}): Promise<void> {
  const { default: notifier } = await import('node-notifier');
  const text = notificationBody(body, process.platform);
  const content =
    notifier instanceof notifier.NotifySend
      ? // notify-send expands C escapes in the body, so `\074` would come out as `<` after the markup was escaped.
        { message: text.replaceAll('\\', '\\\\'), 'app-name': 'Masthead' }
      : {
          message: text,
          ...(clicked && process.platform === 'darwin' && { actions: ['Show'], timeout: CLICK_WAIT_SECONDS }),
        };
  await new Promise<void>((resolve, reject) => {
    notifier.notify({ title, icon, ...content }, (error: unknown, response?: string) => {
      if (response === 'activate') clicked?.();
      // The helper's mere warnings arrive here too, as text. Its failure quotes the whole command line first.
      if (error instanceof Error) reject(new Error(error.message.trim().split('\n').at(-1)));
      else resolve();
    });
  });
}
