package io.starwright.routes.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A file that a source has.
 *
 * @param stamp what changes whenever its content does; empty if only fetching it can tell
 */
record Offer(String name, Optional<String> stamp, Fetch fetch) {

  /** Gets a file's bytes. */
  @FunctionalInterface
  interface Fetch {
    /**
     * Returns where they are: in the given file, or else where they lie on this machine.
     *
     * @throws IOException if it may work when tried again
     * @throws LoadFailure if it will not
     */
    Path to(Path scratchFile) throws IOException;
  }

  /** One that is still being written, and so is left for the next load. */
  static Offer unfinished(String name) {
    return new Offer(name, Optional.of(""), path -> path);
  }

  boolean isUnfinished() {
    return stamp.equals(Optional.of(""));
  }
}
