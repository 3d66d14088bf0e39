import { declareSizes } from './sizes.js';

declareSizes('shm');
