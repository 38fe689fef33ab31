package io.starwright.warehouse;

import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;

/** Another program holds the warehouse file, and did not let go in time. */
public final class WarehouseInUse extends LoadFailure {

  private static final long serialVersionUID = 1L;

  WarehouseInUse(Path file, String holder, Throwable cause) {
    super(
        "The warehouse "
            + file
            + " is held by "
            + holder
            + ". Close it there, or raise warehouse.wait.",
        cause);
  }
}
