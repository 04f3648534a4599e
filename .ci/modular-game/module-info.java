/** A game as a named module, for .ci/stages/package. */
module game {
  requires dev.worldstore;
  requires org.slf4j;

  opens game to
      com.fasterxml.jackson.databind;
}
