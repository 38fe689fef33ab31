package io.starwright.routes.format;

import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file whose rows each name their own values, so that its columns are known only at its end. */
public interface Records {

  /** A value of a row. Nested names are joined by dots. */
  record Value(String name, @Nullable String text, boolean isNumber) {}

  /**
   * Reads the file from its start.
   *
   * @throws LoadFailure if it is broken
   */
  void forEach(Consumer<List<Value>> row) throws IOException;
}
