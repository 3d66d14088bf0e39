import { open as openWith } from 'hawser';
import courier from './courier.js';
import postbox from './postbox.js';

export const open = (options) => openWith({ ...options, providers: [postbox, courier] });
