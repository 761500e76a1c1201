/** One word of an `Exec` line, by the Desktop Entry Specification: quoted first, then escaped as any value is. */
function execWord(word: string): string {
  const quoted = `"${word.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}

export function autostartEntry(command: readonly string[]): string {
  return [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Masthead',
    'Comment=Tells you whether your Kubernetes clusters are healthy',
    `Exec=${command.map(execWord).join(' ')}`,
    'Icon=masthead-tray',
    'Terminal=false',
    '',
  ].join('\n');
}

/** Desktops switch an entry off by marking it rather than removing it. */
export function isSwitchedOff(entry: string): boolean {
  return /^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$/m.test(entry);
}
