package io.starwright.ops;

import io.starwright.ops.throwaway.NotInstalled;
import io.starwright.ops.throwaway.Notice;
import io.starwright.ops.throwaway.ThrowawayTrino;
import io.starwright.ops.throwaway.ThrowawayWarehouse;
import io.starwright.ops.throwaway.TrinoAccess;
import io.starwright.ops.throwaway.TrinoKit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * One Trino for all tests, with a warehouse for each project. With {@code -Dtrino=NAME} it is the
 * one that {@code starwright trino start} runs under that name.
 */
final class TestTrino {

  private static final Map<Path, ThrowawayWarehouse> WAREHOUSES = new HashMap<>();
  private static TrinoAccess access;

  private TestTrino() {}

  static synchronized ThrowawayWarehouse warehouseFor(Path project) {
    return WAREHOUSES.computeIfAbsent(project, folder -> access().newWarehouse());
  }

  /** A model's own {@code local_rows} goes before {@code -Dlocal_rows}. */
  static String urlFor(Path project) {
    String localRows = System.getProperty("local_rows");
    return warehouseFor(project).url() + (localRows == null ? "" : "&local_rows=" + localRows);
  }

  static synchronized TrinoAccess access() {
    if (access == null) {
      try {
        String running = System.getProperty("trino");
        access = running != null ? Notice.read(running) : start();
      } catch (NotInstalled lack) {
        throw Skipping.of("Trino", lack);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return access;
  }

  private static TrinoAccess start() throws IOException {
    ThrowawayTrino trino =
        new ThrowawayTrino(TrinoKit.find(null, System.err::println), ThrowawayTrino.Tuning.TESTS);
    Runtime.getRuntime().addShutdownHook(new Thread(trino::close));
    return trino.access();
  }
}
