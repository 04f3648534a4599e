// Runs every subject in one process, so that they share the lab and the browser.
// Each file also runs alone. The first needs a folder without worlds.

import './start.test.js';
import './map.test.js';
import './rollback.test.js';
import './address.test.js';
import './search.test.js';
import './sql.test.js';
import './layout.test.js';
import './items.test.js';
import './imported.test.js';
import './safety.test.js';
import './live.test.js';
