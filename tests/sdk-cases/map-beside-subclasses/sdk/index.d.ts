export { a as House } from './chunk.js';
