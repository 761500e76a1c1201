/** Windows shows notifications only under the id of an installed shortcut, so the installer must use the same. */
export const APP_ID = 'app.masthead.desktop';

export const SCHEME = 'masthead';
export const ORIGIN = `${SCHEME}://app`;
export const PAGE = `${ORIGIN}/index.html`;
