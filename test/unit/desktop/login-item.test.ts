import { afterEach, expect, test, vi } from 'vitest';
import { launchesAtLogin, setLaunchAtLogin } from '../../../electron/desktop/os/login-item.ts';

const system = vi.hoisted(() => ({ allows: true, openAtLogin: false }));
vi.mock('electron', () => ({
  app: {
    isPackaged: true,
    getLoginItemSettings: () => ({ openAtLogin: system.openAtLogin }),
    setLoginItemSettings: ({ openAtLogin }) => (system.openAtLogin = openAtLogin && system.allows),
  },
}));
afterEach(() => vi.restoreAllMocks());

test.each(['darwin', 'win32'] as const)('a login item that %s silently refuses is an error', (platform) => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  system.allows = false;
  expect(() => setLaunchAtLogin(true)).toThrow('did not allow Masthead');
  system.allows = true;
  setLaunchAtLogin(true);
  expect(launchesAtLogin()).toBe(true);
  setLaunchAtLogin(false);
  expect(launchesAtLogin()).toBe(false);
});
