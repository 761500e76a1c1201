/** A program that makes each kind of write to the history in the given folder: it creates, appends, removes and renames. */
import { DAY } from '../../shared/time.ts';
import { cluster, found } from './cluster-states.ts';
import { runHistory } from './history.ts';

const app = runHistory(process.argv[2], 100, 60 * DAY);
app.hold(1, cluster('prod', [found('a')]));
app.setClockError(0);
app.hold(1, cluster('prod'));
app.stop();
