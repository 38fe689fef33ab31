package io.starwright.warehouse.sql;

import java.nio.file.Path;

/** Keeps copies of stored tables from one load to the next. Any entry may be gone at any time. */
public interface KeyMapCache {

  /** Writes what is kept under a token to a file, and returns whether there was any. */
  boolean take(String token, Path file);

  void keep(String token, Path file);
}
