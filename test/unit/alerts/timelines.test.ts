import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { HOUR } from '../../../shared/time.ts';
import { noticesAbout, violations } from './timeline-oracle.ts';
import { CLUSTERS, play, timelines, type ClusterName } from './timeline.ts';

/** Each run is hours of four contexts, so it counts as four. */
const numRuns = Math.ceil(fc.readConfigureGlobal().numRuns! / 4);

test(
  'every confirmed problem is announced once, nothing snoozed is, and no recovery that was not seen',
  { timeout: HOUR },
  async () => {
    const { random } = Math;
    onTestFinished(() => void (Math.random = random));
    const property = fc.asyncProperty(timelines, async (steps) => {
      // The engine's jitter must be the same when a timeline is played again.
      let draws = 0;
      Math.random = () => (++draws * Math.SQRT2) % 1;
      const { alerts, seconds } = await play(steps);
      const found = (Object.keys(CLUSTERS) as ClusterName[]).flatMap((cluster) =>
        violations(cluster, noticesAbout(cluster, alerts), seconds).map((text) => `${cluster} at ${text}`),
      );
      const said = alerts.map(({ second, title, body }) => `${second} ${title}: ${body}`).join('\n');
      expect(found, `${said}\n${found.join('\n')}\n`).toEqual([]);
    });
    await fc.assert(property, { numRuns });
  },
);
