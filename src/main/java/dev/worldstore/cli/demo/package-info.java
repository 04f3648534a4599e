/** The small game that {@code worldstore demo} plays, kills and audits. */
@NullMarked
package dev.worldstore.cli.demo;

import org.jspecify.annotations.NullMarked;
