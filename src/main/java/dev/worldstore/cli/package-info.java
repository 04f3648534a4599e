/** The {@code worldstore} command line. It uses only the public API, and is no part of it. */
@NullMarked
package dev.worldstore.cli;

import org.jspecify.annotations.NullMarked;
