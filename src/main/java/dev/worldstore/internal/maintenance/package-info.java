/** Gives space back: drops chunks on request, and has the storage pack what is left. */
@NullMarked
package dev.worldstore.internal.maintenance;

import org.jspecify.annotations.NullMarked;
