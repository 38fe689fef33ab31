package io.starwright.workflows;

import io.starwright.config.model.Link;
import io.starwright.warehouse.postgres.LeasedDriver;
import io.starwright.warehouse.postgres.WorkflowSchema;
import javax.sql.DataSource;
import org.apache.ibatis.datasource.pooled.PooledDataSource;

/** Connections to the schema in PostgreSQL that holds the stores of Flowable and Quartz. */
public final class StorePool implements AutoCloseable {
  private final PooledDataSource pool;

  public StorePool(Link link) {
    pool =
        new PooledDataSource(
            LeasedDriver.class.getName(),
            LeasedDriver.urlFor(WorkflowSchema.prepare(link)),
            link.driverSettings());
    pool.setPoolPingEnabled(true);
    pool.setPoolPingQuery("select 1");
    // The pool would take a connection back from a load that has held it for 20 seconds.
    pool.setPoolMaximumCheckoutTime(Integer.MAX_VALUE);
  }

  public DataSource source() {
    return pool;
  }

  @Override
  public void close() {
    pool.forceCloseAll();
  }
}
