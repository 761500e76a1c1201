// Preloaded with `node --import`. Sends SIGKILL to its own process after the Nth step that changes a file (KILL_AFTER=N).
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

let stepsLeft = Number(process.env.KILL_AFTER);
const step = () => --stepsLeft === 0 && process.kill(process.pid, 'SIGKILL');

function stepAfter(name, counts = () => true) {
  const real = fs[name];
  fs[name] = (...given) => {
    const result = real(...given);
    if (counts(...given)) step();
    return result;
  };
}

// Half of the contents is a step of its own.
const { writeFileSync } = fs;
fs.writeFileSync = (file, contents, ...rest) => {
  if (typeof file === 'number' && stepsLeft === 1) writeFileSync(file, contents.slice(0, contents.length / 2));
  if (typeof file === 'number') step();
  writeFileSync(file, contents, ...rest);
};
stepAfter('openSync', (_file, flags) => /^[wa]/.test(flags));
for (const name of ['appendFileSync', 'fsyncSync', 'renameSync', 'symlinkSync', 'unlinkSync']) stepAfter(name);
syncBuiltinESMExports();
