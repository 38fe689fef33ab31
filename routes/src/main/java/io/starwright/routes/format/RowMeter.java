package io.starwright.routes.format;

import io.starwright.routes.files.Limits;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * The bytes of a file, which end in a failure if one row takes too many. A parser would gather them
 * without end.
 */
final class RowMeter extends ProxyInputStream {
  private final String name;
  private long bytes;
  private boolean isPaused;

  RowMeter(String name, InputStream content) {
    super(content);
    this.name = name;
  }

  /** Says that the parser holds nothing of what it has read so far. */
  void restart() {
    bytes = 0;
    isPaused = false;
  }

  /** Says that it keeps nothing of what follows, until the next {@link #restart}. */
  void pause() {
    isPaused = true;
  }

  @Override
  protected void afterRead(int count) {
    bytes += isPaused ? 0 : Math.max(count, 0);
    if (bytes > Limits.ROW_BYTES) {
      throw Limits.exceeded(name + ": a row", Limits.ROW_BYTES, "bytes");
    }
  }
}
