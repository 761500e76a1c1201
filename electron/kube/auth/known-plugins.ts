/** The plugins that are known never to prompt. */
import type { Plugin } from '../../kubeconfig/entries.ts';
import { awsProfileMayPrompt } from './aws-profiles.ts';
import { programName } from './programs.ts';
import { isInstalledProgram, isOwnAzureFolder } from './trusted-locations.ts';

/** Any other variable could make the program do something else, as `PATH` or `LD_PRELOAD` would. */
const KNOWN_VARIABLE = /^(AWS_((DEFAULT_)?(PROFILE|REGION)|STS_REGIONAL_ENDPOINTS)|AZURE_CONFIG_DIR)$/;
const NON_INTERACTIVE_AZURE_LOGINS = ['azurecli', 'spn', 'msi', 'workloadidentity'];
/** Flags of these programs that take a value, which is then no part of the subcommand. */
const FLAG_WITH_VALUE = /^--(region|profile|output)$/;

interface KnownProgram {
  provider: string;
  /** The same programs can do much else, such as log in. */
  subcommand: string[];
  /** The program on PATH in whose folder this one is installed. */
  installedWith?: string;
}

const KNOWN_PROGRAMS = new Map<string, KnownProgram>([
  ['aws', { provider: 'AWS', subcommand: ['eks', 'get-token'] }],
  ['aws-iam-authenticator', { provider: 'AWS', subcommand: ['token'] }],
  ['gke-gcloud-auth-plugin', { provider: 'Google Cloud', subcommand: [], installedWith: 'gcloud' }],
  ['doctl', { provider: 'DigitalOcean', subcommand: ['kubernetes', 'cluster', 'kubeconfig', 'exec-credential'] }],
  ['kubelogin', { provider: 'Azure', subcommand: ['get-token'] }],
]);

/** A plugin that never prompts, so it can be retried in the background. */
export interface KnownPlugin {
  provider: string;
  /** The same for all the provider's plugins that one login fixes. */
  account: string;
  /** The program and its configuration are the user's own, so it needs no consent. */
  trusted: boolean;
}

/** As the programs themselves do, the last one counts. */
function flagValue(args: string[], ...names: string[]): string | undefined {
  const words = args.flatMap((word) => (word.startsWith('-') ? word.split(/=(.*)/s, 2) : word));
  const index = words.findLastIndex((word) => names.includes(word));
  return index < 0 ? undefined : words[index + 1];
}

/** Undefined if signing in to the account may prompt. */
async function accountOf(
  provider: string,
  args: string[],
  environment: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (provider === 'Azure') {
    // kubelogin lets the variable overrule its flag, unless it is told not to.
    const flagWins = args.some((word) => /^--disable-environment-override(=(1|t|true))?$/i.test(word));
    const method = (flagWins ? undefined : environment.AAD_LOGIN_METHOD) ?? flagValue(args, '--login', '-l') ?? '';
    return NON_INTERACTIVE_AZURE_LOGINS.includes(method) ? method + (environment.AZURE_CONFIG_DIR ?? '') : undefined;
  }
  if (provider !== 'AWS') return '';
  const profile =
    flagValue(args, '--profile') ?? environment.AWS_PROFILE ?? environment.AWS_DEFAULT_PROFILE ?? 'default';
  return (await awsProfileMayPrompt(profile, environment)) ? undefined : profile;
}

/** Undefined for a plugin that may prompt. `environment` is the user's, without the plugin's own variables. */
export async function recognisePlugin(
  { command, args, env }: Plugin,
  environment: NodeJS.ProcessEnv,
): Promise<KnownPlugin | undefined> {
  const program = KNOWN_PROGRAMS.get(programName(command));
  if (!program) return undefined;
  const { provider, subcommand, installedWith } = program;
  const words = args.filter((word, index) => !word.startsWith('-') && !FLAG_WITH_VALUE.test(args[index - 1] ?? ''));
  if (subcommand.some((word, index) => words[index] !== word)) return undefined;
  if (!Object.keys(env).every((variable) => KNOWN_VARIABLE.test(variable))) return undefined;
  const account = await accountOf(provider, args, { ...environment, ...env });
  if (account === undefined) return undefined;

  const ownConfiguration = env.AZURE_CONFIG_DIR === undefined || isOwnAzureFolder(env.AZURE_CONFIG_DIR, environment);
  const trusted = ownConfiguration && (await isInstalledProgram(command, installedWith, environment));
  return { provider, account, trusted };
}
