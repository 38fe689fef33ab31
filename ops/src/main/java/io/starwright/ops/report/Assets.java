package io.starwright.ops.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The console's styles, scripts and pictures, for pages that are kept as files. */
public final class Assets {
  private Assets() {}

  public static String text(String name) {
    try (InputStream in =
        requireNonNull(
            Assets.class.getResourceAsStream("/io/starwright/ops/console/assets/" + name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
