/** A running world without its public face: what the API's features are built on. */
@NullMarked
package dev.worldstore.internal.engine;

import org.jspecify.annotations.NullMarked;
