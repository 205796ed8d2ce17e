export { a as DoorOpenedEvent, b as DoorClosedEvent, c as LampLitEvent, h as Hooks } from './chunk.js';
