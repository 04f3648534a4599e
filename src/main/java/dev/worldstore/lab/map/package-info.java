/** Top-down pictures of a world, for the map command and the lab. It is no part of the API. */
@NullMarked
package dev.worldstore.lab.map;

import org.jspecify.annotations.NullMarked;
