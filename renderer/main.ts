import './styles/theme.css';
import './styles/controls.css';
import { mount } from 'svelte';
import App from './app.svelte';
import { ignoreRepeats } from './frame/repeat-guard.ts';
import { keepFocus } from './keyboard/focus-fallback.ts';
import { ui } from './ui-state.svelte.ts';

ignoreRepeats();
keepFocus();
await ui.start();
mount(App, { target: document.body });
