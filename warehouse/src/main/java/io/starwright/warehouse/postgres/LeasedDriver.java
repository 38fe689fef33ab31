package io.starwright.warehouse.postgres;

import static java.util.Objects.requireNonNullElseGet;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * PostgreSQL's driver for the pools of Flowable and Quartz, whose connections must end with the
 * process's {@link Lease} too.
 */
public final class LeasedDriver extends Driver {
  private static final String PREFIX = "leased:";

  /** A URL that only this driver takes. */
  public static String urlFor(String url) {
    return PREFIX + url;
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(PREFIX);
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties options)
      throws SQLException {
    return acceptsURL(url)
        ? Lease.connect(
            url.substring(PREFIX.length()),
            requireNonNullElseGet(options, Properties::new),
            Lease.Use.ANY)
        : null;
  }
}
