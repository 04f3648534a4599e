/** What every command is built from: its base class, and the world that it names. */
@NullMarked
package dev.worldstore.cli.command;

import org.jspecify.annotations.NullMarked;
