<script lang="ts">
  import { settingsFor } from '../../shared/settings.ts';
  import { plainLine } from '../../shared/wording.ts';
  import { bridge } from '../bridge.ts';
  import { ui } from '../ui-state.svelte.ts';
  import Action from './action.svelte';
  import CheckPicker from './check-picker.svelte';
  import Choice from './choice.svelte';
  import ExpectNow from './expect-now.svelte';
  import { unknownNodesWarning } from './expectations.ts';
  import { APPS, CONTROL_PLANE, GROUP_SIZES, NAMESPACES, NODES, POD_SELECTORS, RESOURCES, TEXT } from './notation.ts';
  import { saveSetting } from './saving.svelte.ts';
  import Section from './section.svelte';
  import TextSetting from './text-setting.svelte';
  import Toggle from './toggle.svelte';

  const FLAGS = [
    ['pinned', 'Pinned', 'You are notified when its status becomes unknown, even if you have not used it lately.'],
    ['production', 'Production', 'Any application that is down is a problem. Masthead asks before switching to it.'],
    ['quiet', 'Quiet', 'Sends no notifications, and does not affect the tray icon.'],
  ] as const;

  const { context }: { context: string } = $props();
  const settings = $derived(settingsFor(ui.preferences.settings, context));
  const { expect, machines } = $derived(settings);
  const machineContexts = $derived.by(() => {
    const known = ui.overview.clusters.map((each): [string, string] => [each.context, each.label]);
    const paired = machines?.context;
    if (paired !== undefined && !ui.cluster(paired)) known.push([paired, `${paired} (not found)`]);
    return known.sort(([, a], [, b]) => a.localeCompare(b));
  });

  const cluster = $derived(ui.cluster(context));
  const nodeCount = $derived(cluster?.status === 'unknown' ? undefined : cluster?.nodes?.total);
  /** Read ahead, so that a field can be checked and saved at once when the window closes. */
  let liveNodes: string[] | undefined;

  $effect(() => {
    liveNodes = undefined;
    if (nodeCount === undefined) return;
    bridge.call('presentState', { context }).then(
      ({ nodes }) => (liveNodes = nodes),
      () => undefined,
    );
  });

  const nodesWarning = (value: unknown): string | undefined => unknownNodesWarning(value, liveNodes);
  const at = (...path: string[]): string[] => ['contexts', context, ...path];

  function reset(): void {
    ui.confirm({
      title: 'Reset this context’s settings?',
      text: `This removes every setting of ${plainLine(context)}, including its alias and expectations. Your kubeconfig is not changed.`,
      verb: 'Reset',
      proceed: () => ui.act('editSettings', { edits: [{ path: at() }] }),
    });
  }
</script>

<Section title="Context">
  <TextSetting
    label="Alias"
    hint="Shown instead of the context’s name."
    path={at('alias')}
    value={settings.alias}
    notation={TEXT}
  />
  <Choice
    label="Monitor"
    path={at('monitor')}
    value={settings.monitor}
    choices={[
      ['full', 'Everything'],
      ['reachability', 'Only the API server'],
      ['off', 'Nothing'],
    ]}
  />
  {#each FLAGS as [name, label, hint] (name)}
    <Toggle {label} {hint} on={settings[name]} save={(on: boolean) => saveSetting(at(name), on)} />
  {/each}
</Section>

<Section title="Checks">
  <TextSetting
    label="Namespaces"
    hint="Also check every pod in these namespaces."
    placeholder="e.g. shop, team-*"
    path={at('namespaces')}
    value={settings.namespaces}
    notation={NAMESPACES}
  />
  <CheckPicker path={at('ignore')} ignored={settings.ignore} />
</Section>

<Section title="Expectations">
  <ExpectNow {context} {expect} readable={nodeCount !== undefined} />
  <TextSetting
    label="Control plane"
    hint="A number of nodes, or their names or addresses."
    placeholder="e.g. 3"
    path={at('expect', 'controlPlane')}
    value={expect.controlPlane}
    notation={CONTROL_PLANE}
    warning={nodesWarning}
  />
  <TextSetting
    label="System apps"
    hint="By their pods’ component or k8s-app label."
    placeholder="e.g. kube-dns, etcd"
    path={at('expect', 'apps')}
    value={expect.apps}
    notation={APPS}
  />
  <TextSetting
    label="Nodes"
    hint="Every node of the cluster, by name or address."
    placeholder="e.g. worker-1, 10.0.0.12"
    path={at('expect', 'nodes')}
    value={expect.nodes}
    notation={NODES}
    warning={nodesWarning}
  />
  <TextSetting
    label="Node groups"
    hint="The minimum number of nodes in each group."
    placeholder="e.g. workers: 3, gpu: 1"
    path={at('expect', 'groups')}
    value={expect.groups}
    notation={GROUP_SIZES}
  />
  <TextSetting
    label="Pods"
    hint="A namespace and a label selector on each line."
    placeholder="e.g. ingress: app in (nginx)"
    path={at('expect', 'pods')}
    value={expect.pods}
    notation={POD_SELECTORS}
    lines
  />
  <TextSetting
    label="Custom resources"
    hint="One kind on each line. Add “in NAMESPACE” to narrow it, or “: CONDITION” for a condition other than Ready."
    placeholder="e.g. clusters.postgresql.cnpg.io"
    path={at('expect', 'resources')}
    value={expect.resources}
    notation={RESOURCES}
    lines
  />
</Section>

<Section title="Gardener or Cluster API machines">
  <TextSetting
    label="Machine namespace"
    hint="Its Machines are compared with this cluster’s nodes."
    placeholder="e.g. shoot--shop--prod"
    path={at('machines', 'namespace')}
    clears={at('machines')}
    value={machines?.namespace}
    notation={TEXT}
  />
  <Choice
    label="Machine context"
    hint="The seed or management cluster."
    path={at('machines', 'context')}
    value={machines?.context ?? ''}
    choices={[['', 'This context'], ...machineContexts]}
    disabled={!machines}
  />
</Section>

{#if Object.hasOwn(ui.preferences.settings.contexts, context)}
  <Section title="Reset">
    <Action label="Reset to defaults" hint="Removes every setting of this context." verb="Reset…" run={reset} />
  </Section>
{/if}
