// Every test, in one process, so that they can share their browsers. Each of these files also runs alone.

import "./library.js";
import "./edges.js";
import "./platform.js";
import "./playground.js";
import "./editing.js";
import "./hints.js";
import "./opening.js";
import "./faults.js";
import "./views.js";
import "./focus.js";
import "./touch.js";
import "./keeping.js";
