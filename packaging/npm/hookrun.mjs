#!/usr/bin/env node
import { launch } from "./launch.mjs";

// Never 2, which an agent reads as "block".
launch("hookrun", 1);
