import { InputError } from '../../shared/input-error.ts';
import { settingsFor } from '../../shared/settings.ts';
import { contextToGoBackTo, switchAndRemember } from '../kubeconfig/last-switch.ts';
import { EXIT } from './exit-code.ts';
import { readKubeconfig, readSettings, warnAboutSettings } from './inputs.ts';
import type { Flags } from './options.ts';
import { complain, print, printJson, styled } from './terminal.ts';

export async function use(name: string, flags: Flags): Promise<number> {
  const settings = await readSettings(flags);
  const kubeconfig = await readKubeconfig(flags, settings);
  warnAboutSettings(kubeconfig);
  const { locations, current } = kubeconfig;
  const context = name === '-' ? contextToGoBackTo(current, complain) : name;
  if (context === undefined)
    throw new InputError('Masthead has not switched contexts yet, so there is none to go back to.');
  const previous = await switchAndRemember(locations, context, complain);
  const mark = settingsFor(settings, context).production ? styled('red', ' (production)') : '';
  if (flags.output === 'json') printJson({ version: 1, current: context, previous: previous ?? '' });
  else print(`${previous === context ? 'Already using' : 'Switched to'} ${styled('bold', context)}${mark}.`);
  return EXIT.healthy;
}
