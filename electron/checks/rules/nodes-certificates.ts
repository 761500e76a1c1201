import { HOUR, MINUTE } from '../../../shared/time.ts';
import { counted, listed } from '../../../shared/wording.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { SIGNING_REQUESTS, type SigningRequest } from '../../objects/kinds/signing-requests.ts';
import { conditionOf } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import type { Check, Outcome, Symptom } from '../engine/check.ts';
import { newest, oldest } from '../engine/grace-timer.ts';
import { groupBy } from '../facts/group-by.ts';
import { nodeFacts } from '../facts/nodes.ts';
import { byName } from '../phrases.ts';

const GRACE = 15 * MINUTE;
/**
 * A kubelet that is still waiting asks again every quarter of an hour, so one that kept asking and then stopped has been
 * answered. The approved request does not show that for long: it is deleted after an hour, and pending ones after a day.
 */
const STILL_ASKING = HOUR;
const KUBELET_SIGNERS = ['kubernetes.io/kubelet-serving', 'kubernetes.io/kube-apiserver-client-kubelet'];

/** Since when one kubelet's requests to one signer have been pending. */
function pendingSince({ timer }: CheckContext, requests: SigningRequest[], nodeCreatedAt = 0): number | undefined {
  const approvedAt =
    newest(requests.filter((it) => conditionOf(it, 'Approved')).map(({ createdAt }) => createdAt)) ?? 0;
  const times = requests
    .filter(
      ({ conditions, createdAt = 0 }) =>
        conditions.length === 0 && createdAt > approvedAt && createdAt >= nodeCreatedAt,
    )
    .map(({ createdAt }) => createdAt);
  const answered = times.length > 1 && !timer.within(newest(times), STILL_ASKING);
  return answered || timer.within(oldest(times), GRACE) ? undefined : oldest(times);
}

function run(cluster: CheckContext): Outcome {
  const byUser = groupBy(cluster.objects.list(SIGNING_REQUESTS), ({ username }) => username);
  // A node that is not ready has a finding of its own.
  const waiting = nodeFacts(cluster)
    .ready.flatMap(({ name, node }) => {
      const requests = byUser.get(`system:node:${name}`);
      if (!requests) return [];
      const bySigner = groupBy(requests, ({ signer }) => signer);
      const since = oldest(KUBELET_SIGNERS.map((it) => pendingSince(cluster, bySigner.get(it) ?? [], node.createdAt)));
      return since === undefined ? [] : [{ kind: 'Node', name, since }];
    })
    .sort(byName);
  if (waiting.length === 0) return { summary: 'No kubelet is waiting for a certificate' };
  const headline = `${counted(waiting.length, 'kubelet is', 'kubelets are')} waiting for a certificate`;
  const symptom: Symptom = {
    level: 'degraded',
    subject: { kind: 'Cluster', name: 'kubelet-certificates' },
    reason: 'KubeletCertificatePending',
    message: `Nothing approves the certificate signing requests of ${listed(
      waiting.map(({ name }) => name),
      10,
    )}. Without a certificate, logs, exec and metrics fail there`,
    headline,
    since: oldest(waiting.map(({ since }) => since)),
    command: ['get', 'certificatesigningrequests'],
    evidence: waiting,
  };
  return { summary: headline, symptoms: [symptom] };
}

export const nodesCertificates: Check = {
  id: 'nodes.certificates',
  title: 'Kubelet certificates',
  reasons: ['KubeletCertificatePending'],
  requires: [{ kind: SIGNING_REQUESTS }, { kind: NODES }],
  run,
};
