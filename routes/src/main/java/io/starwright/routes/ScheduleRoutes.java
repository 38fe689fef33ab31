package io.starwright.routes;

import io.starwright.config.model.Schedule;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.quartz.QuartzComponent;

/**
 * Has Quartz wake the server at each time of each schedule. What is due then is for the server to
 * say.
 */
final class ScheduleRoutes extends RouteBuilder {
  private final List<Schedule> schedules;
  private final Runnable onFiring;

  ScheduleRoutes(List<Schedule> schedules, Runnable onFiring) {
    this.schedules = schedules;
    this.onFiring = onFiring;
  }

  @Override
  public void configure() {
    QuartzComponent quartz = new QuartzComponent();
    quartz.setEnableJmx(false);
    quartz.setProperties(
        Map.of(
            "org.quartz.threadPool.threadCount",
            "1",
            "org.quartz.scheduler.instanceName",
            "starwright-" + UUID.randomUUID()));
    getContext().addComponent("quartz", quartz);
    for (Schedule schedule : schedules) {
      // Quartz refuses a trigger that has no time left.
      if (schedule.trigger() instanceof Schedule.Trigger.Timed timed
          && timed.cron().next(Instant.now()).isPresent()) {
        // It also takes a zone that it does not know for GMT, so it is given its own name for the
        // zone.
        from("quartz://starwright/schedule-"
                + schedules.indexOf(schedule)
                + "?cron=RAW("
                + timed.cron().forQuartz()
                + ")&trigger.timeZone=RAW("
                + TimeZone.getTimeZone(schedule.zone()).getID()
                + ")")
            .routeId("starwright-schedule-" + schedule.name())
            .process(exchange -> onFiring.run());
      }
    }
  }
}
