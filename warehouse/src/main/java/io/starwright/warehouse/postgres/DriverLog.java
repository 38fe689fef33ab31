package io.starwright.warehouse.postgres;

import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * The log of PostgreSQL's driver, which writes a malformed url to the terminal, password and all.
 */
public final class DriverLog {

  /** A logger keeps its level only while it is held. */
  private static final Logger LOG = Logger.getLogger("org.postgresql");

  private DriverLog() {}

  public static void silence() {
    LOG.setLevel(Level.OFF);
  }
}
