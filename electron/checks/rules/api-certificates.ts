import { timestamp } from '../../../shared/time.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { NO_SERVER, skipped, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { warningStart } from '../facts/certificate-life.ts';

const ROLES = [
  { name: 'server', field: 'serverCertificate', level: 'degraded', reason: 'ServerCertificateExpiring' },
  { name: 'client', field: 'clientCertificate', level: 'notice', reason: 'ClientCertificateExpiring' },
] as const;

function run({ api, now }: CheckContext): Outcome {
  if (!api) return NO_SERVER;
  const summaries: string[] = [];
  const symptoms: Symptom[] = [];
  for (const { name, field, level, reason } of ROLES) {
    const validity = api[field];
    if (!validity) continue;
    const ends = `${name} certificate ${now > validity.to ? 'expired' : 'expires'}`;
    const headline = `The ${ends} on ${timestamp(validity.to).slice(0, 10)}`;
    summaries.push(headline);
    if (now <= warningStart(validity)) continue;
    symptoms.push({
      level,
      subject: { kind: 'Certificate', name },
      reason,
      message: `The ${ends} at ${timestamp(validity.to)}; kubectl cannot connect after that until it is renewed`,
      headline,
      since: warningStart(validity),
      evidence: [],
      command: ['config', 'view', '--minify'],
    });
  }
  return summaries.length > 0 ? { summary: summaries.join('. '), symptoms } : skipped('No certificate is in use');
}

export const apiCertificates: Check = {
  id: 'api.certificates',
  title: 'Certificates',
  reasons: ['ServerCertificateExpiring', 'ClientCertificateExpiring'],
  reachability: true,
  run,
};
