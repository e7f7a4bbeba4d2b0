// Starts the screen of a plan. A document has no margin, and an archived plan no composer.

import { one } from "../dom.js";
import "./page.js";
import * as changes from "./changes.js";
import * as composer from "./composer.js";
import * as margin from "./margin.js";
import * as outline from "./outline.js";

if (one("#composer")) composer.mount();
if (one("#margin")) margin.mount();
outline.mount();
changes.mount(one("#plan"));
