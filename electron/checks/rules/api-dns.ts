import type { CheckContext } from '../engine/check-context.ts';
import { NO_SERVER, skipped, unknown, type Check, type Outcome } from '../engine/check.ts';

function run({ api }: CheckContext): Outcome {
  if (!api) return NO_SERVER;
  const { lookup } = api;
  if (lookup.result === 'resolved') return { summary: `${lookup.host} resolves` };
  if (lookup.result !== 'placeholder') return (lookup.result === 'skipped' ? skipped : unknown)(lookup.why);
  const headline = `${lookup.host} still resolves to kops's placeholder address`;
  return {
    summary: headline,
    symptoms: [
      {
        level: 'critical',
        subject: { kind: 'APIServer', name: lookup.host },
        reason: 'PlaceholderAddress',
        message:
          `The name resolves to ${lookup.address}, kops's placeholder: dns-controller has not published the real ` +
          'address yet. On a new cluster that takes 5 to 10 minutes; after that, read its log on a control-plane node',
        headline,
        evidence: [],
        command: ['config', 'view', '--minify'],
      },
    ],
  };
}

export const apiDns: Check = {
  id: 'api.dns',
  title: 'API server name',
  reasons: ['PlaceholderAddress'],
  reachability: true,
  run,
};
