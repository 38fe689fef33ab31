package io.starwright.routes.files;

import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Counts what comes out of one archive, whose own account of that may be false, before it fills the
 * disk.
 */
public final class Expansion {
  /** Tables pack to about a tenth, and very sparse ones to a hundredth. */
  private static final int MOST_TIMES = 500;

  private static final long ALWAYS_ALLOWED = 256 << 20;
  private static final int MOST_ENTRIES = 100_000;

  private final String name;
  private final long allowed;
  private long bytes;
  private int entries;

  public Expansion(String name, Path archive) throws IOException {
    this.name = name;
    this.allowed = Math.max(ALWAYS_ALLOWED, MOST_TIMES * Files.size(archive));
  }

  /** The content of one more entry. */
  public InputStream of(InputStream entry) {
    if (++entries > MOST_ENTRIES) {
      throw Limits.exceeded(name, MOST_ENTRIES, "entries");
    }
    return new ProxyInputStream(entry) {
      @Override
      protected void afterRead(int count) {
        bytes += Math.max(count, 0);
        if (bytes > allowed) {
          throw new LoadFailure(
              name
                  + " unpacks to over "
                  + MOST_TIMES
                  + " times its size, which no table of real data does. If it is sound, unpack it"
                  + " first.");
        }
      }
    };
  }
}
