package io.starwright.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.postgres.Lease;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import javax.sql.DataSource;
import org.quartz.CronScheduleBuilder;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.impl.jdbcjobstore.PostgreSQLDelegate;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/**
 * What {@link ScheduleRoutes} is to a single server: Quartz on a clustered store, which wakes one
 * node at each time of each schedule. It is used without Camel, whose endpoints never take a
 * trigger out of a clustered store.
 */
public final class SharedSchedules implements AutoCloseable {
  private static final String NAME = "starwright";
  private static final JobKey JOB = JobKey.jobKey("wake", NAME);

  private final Scheduler scheduler;

  /** The store knows it by its name, and has none of its state. */
  public record Wake(Runnable onFiring) implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      onFiring.run();
    }
  }

  private record Store(DataSource pool) implements ConnectionProvider {
    @Override
    public Connection getConnection() throws SQLException {
      return pool.getConnection();
    }

    @Override
    public void initialize() {}

    @Override
    public void shutdown() {}
  }

  /** Takes connections that work in the workflow store's schema. */
  public SharedSchedules(Project project, Lease lease, DataSource pool, Runnable onFiring) {
    Lease.runExclusively(
        project, Lease.Duty.SET_UP, () -> lease.createOnce("qrtz_locks", creation()));
    DBConnectionManager.getInstance().addConnectionProvider(NAME, new Store(pool));
    Properties settings = new Properties();
    Map.of(
            "scheduler.instanceName",
            NAME,
            "scheduler.instanceId",
            "lease-" + lease.id(),
            // How soon it sees a trigger that another node has added.
            "scheduler.idleWaitTime",
            "5000",
            "threadPool.threadCount",
            "1",
            "jobStore.class",
            JobStoreTX.class.getName(),
            "jobStore.driverDelegateClass",
            PostgreSQLDelegate.class.getName(),
            "jobStore.dataSource",
            NAME,
            "jobStore.isClustered",
            "true",
            "jobStore.dbRetryInterval",
            "1000",
            // Otherwise it would read serialized objects from the store.
            "jobStore.useProperties",
            "true")
        .forEach((name, value) -> settings.put("org.quartz." + name, value));
    try {
      scheduler = new StdSchedulerFactory(settings).getScheduler();
      scheduler.setJobFactory((firing, _) -> new Wake(onFiring));
    } catch (SchedulerException e) {
      throw failure(e);
    }
  }

  private static String creation() {
    try (InputStream script =
        requireNonNull(JobStoreTX.class.getResourceAsStream("tables_postgres.sql"))) {
      // Its drops could reach another Quartz's tables, further along the search path.
      return new String(script.readAllBytes(), UTF_8).replaceAll("(?m)^DROP TABLE .*$", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Makes the store hold just the triggers of some schedules, and starts to fire. A trigger that is
   * there already keeps its next time.
   */
  public void follow(Project project) {
    Map<TriggerKey, Trigger> missing = triggersOf(project.operations().schedules());
    Lease.runExclusively(
        project,
        Lease.Duty.SET_UP,
        () -> {
          try {
            if (!scheduler.checkExists(JOB)) {
              scheduler.addJob(
                  JobBuilder.newJob(Wake.class).withIdentity(JOB).storeDurably().build(), true);
            }
            for (Trigger stored : scheduler.getTriggersOfJob(JOB)) {
              if (missing.remove(stored.getKey()) == null) {
                scheduler.unscheduleJob(stored.getKey());
              }
            }
            for (Trigger trigger : missing.values()) {
              scheduler.scheduleJob(trigger);
            }
            scheduler.start();
          } catch (SchedulerException e) {
            throw failure(e);
          }
        });
  }

  private static Map<TriggerKey, Trigger> triggersOf(List<Schedule> schedules) {
    Map<TriggerKey, Trigger> triggers = new HashMap<>();
    for (Schedule schedule : schedules) {
      // Quartz refuses a trigger that has no time left.
      if (schedule.trigger() instanceof Schedule.Trigger.Timed timed
          && timed.cron().next(Instant.now()).isPresent()) {
        TriggerKey key =
            TriggerKey.triggerKey(
                Checksums.of(timed.cron().forQuartz() + " " + schedule.zone()), NAME);
        triggers.put(
            key,
            TriggerBuilder.newTrigger()
                .withIdentity(key)
                .forJob(JOB)
                .withSchedule(
                    CronScheduleBuilder.cronSchedule(timed.cron().forQuartz())
                        .inTimeZone(TimeZone.getTimeZone(schedule.zone())))
                .build());
      }
    }
    return triggers;
  }

  private static LoadFailure failure(SchedulerException e) {
    return new LoadFailure(
        "The cluster's store of schedules has failed: " + Failures.describe(e), e);
  }

  @Override
  public void close() {
    try {
      scheduler.shutdown();
    } catch (SchedulerException e) {
      throw failure(e);
    }
  }
}
