<script lang="ts">
  import { plainLine } from '../../shared/wording.ts';
  import { bridge } from '../bridge.ts';
  import { COPY_DIAGNOSTICS } from '../commands.ts';
  import { ui } from '../ui-state.svelte.ts';
  import Action from './action.svelte';
  import Kubeconfigs from './kubeconfigs.svelte';
  import { TEXT } from './notation.ts';
  import { saveSetting } from './saving.svelte.ts';
  import Section from './section.svelte';
  import ShortcutRecorder from './shortcut-recorder.svelte';
  import TextSetting from './text-setting.svelte';
  import Toggle from './toggle.svelte';

  const { settings, file, launchAtLogin, version } = $derived(ui.preferences);
</script>

<Section title="Monitoring">
  <TextSetting
    label="Poll every"
    hint="Node and pod changes arrive at once, whatever the interval."
    path={['intervalSeconds']}
    value={settings.intervalSeconds}
    notation={TEXT}
    unit="seconds"
  />
  <Kubeconfigs />
</Section>

<Section title="Notifications">
  <Toggle
    label="Notify me"
    hint="When a cluster breaks, gets worse or recovers."
    on={settings.notifications.enabled}
    save={(on: boolean) => saveSetting(['notifications', 'enabled'], on)}
  />
  <TextSetting
    label="Notify of a problem after"
    hint="A problem that ends sooner changes the tray icon, but sends no notification."
    path={['notifications', 'confirmSeconds']}
    value={settings.notifications.confirmSeconds}
    notation={TEXT}
    unit="seconds"
  />
  <TextSetting
    label="Notify of a recovery after"
    hint="How long a problem must stay away before you are notified."
    path={['notifications', 'recoverSeconds']}
    value={settings.notifications.recoverSeconds}
    notation={TEXT}
    unit="seconds"
  />
  <Action
    label="Test notification"
    hint="Check that your system shows Masthead’s notifications."
    verb="Send a test"
    run={() => ui.act('testNotification', undefined, 'Test notification sent')}
  />
</Section>

<Section title="This computer">
  <Toggle
    label="Launch at login"
    on={launchAtLogin}
    save={(enabled: boolean) => bridge.call('setLaunchAtLogin', { enabled })}
  />
  <ShortcutRecorder />
</Section>

<Section title="Masthead {version}" always>
  <Action
    label="Settings file"
    hint={plainLine(file)}
    verb="Show file"
    run={() => ui.act('revealSettingsFile', undefined)}
  />
  <Action
    label="Diagnostics"
    hint="For a bug report. They contain no credentials."
    verb={COPY_DIAGNOSTICS.title}
    run={COPY_DIAGNOSTICS.run}
  />
  <Action
    label="Quit"
    hint="Masthead keeps monitoring when you only close the window."
    verb="Quit Masthead"
    run={() => ui.act('quit', undefined)}
  />
</Section>
