package io.starwright.warehouse.postgres;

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
    if (!acceptsURL(url)) {
      return null;
    }
    String plain = url.substring(PREFIX.length());
    Connection connection = super.connect(plain, options);
    if (connection != null) {
      Lease.enlist(plain, connection);
    }
    return connection;
  }
}
