/**
 * For a game's own tests: fresh worlds on temp files, faults to inject, and saves of earlier
 * releases that must go on opening. Only {@link dev.worldstore.testkit.WorldExtension} needs JUnit
 * 5.
 */
@NullMarked
package dev.worldstore.testkit;

import org.jspecify.annotations.NullMarked;
