package dev.worldstore.lab.map;

/** What the colour of a cell says about its block. */
public enum Colouring {
  /** What it is. */
  BLOCK,
  /** Who last changed it. */
  ACTOR,
  /** When it was last changed. */
  AGE
}
