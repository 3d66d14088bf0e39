import { declareSizes } from './sizes.js';

declareSizes('tcp');
