import path from 'node:path';
import which from 'which';

export function programName(command: string): string {
  return path.basename(command).replace(/\.(exe|cmd|bat)$/i, '');
}

export async function findProgram(command: string, environment: NodeJS.ProcessEnv): Promise<string | undefined> {
  return (await which(command, { path: environment.PATH ?? environment.Path, nothrow: true })) ?? undefined;
}

/** Windows ignores case, and a search of PATH there gives `aws.EXE` for the file that a kubeconfig calls `aws.exe`. */
export function samePath(one: string, other: string, platform = process.platform): boolean {
  if (platform !== 'win32') return one === other;
  return path.win32.normalize(one).toLowerCase() === path.win32.normalize(other).toLowerCase();
}
