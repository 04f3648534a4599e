/** The writer thread: it turns each batch into one transaction, and says when that is durable. */
@NullMarked
package dev.worldstore.internal.write;

import org.jspecify.annotations.NullMarked;
