package io.starwright.routes.progress;

import io.starwright.warehouse.sql.Database;
import java.util.function.Consumer;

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

  /** For work that nobody watches. */
  static Progress onlyNotices(Consumer<String> notices) {
    return new Progress() {
      @Override
      public void step(String name) {}

      @Override
      public void detail(String text) {}

      @Override
      public void statement(Database.Executed statement) {}

      @Override
      public void notice(String text) {
        notices.accept(text);
      }
    };
  }
}
