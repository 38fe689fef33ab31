package io.starwright.routes;

import io.starwright.warehouse.sql.Database;

/** Hears what a load is doing. */
public interface Progress {

  /** A step has begun. */
  void step(String name);

  /** Something has been done within the step. */
  void detail(String text);

  /** A statement has run in the warehouse. */
  void statement(Database.Executed statement);

  /** Something that the user must see even when no progress is shown. */
  void notice(String text);
}
