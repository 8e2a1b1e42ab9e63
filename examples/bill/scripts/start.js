import { serve } from './serve.js';

console.log((await serve()).url);
