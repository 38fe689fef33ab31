package io.starwright.routes;

import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.routes.files.Shelf;
import io.starwright.routes.format.Appetite;
import io.starwright.routes.mail.Letter;
import io.starwright.routes.progress.Progress;
import io.starwright.routes.source.Landing;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.NoErrorHandlerBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** A running Camel context with Starwright's routes. */
public final class Routes implements AutoCloseable {
  private final CamelContext context;
  private final ProducerTemplate producer;

  private Routes(CamelContext context) {
    this.context = context;
    context.start();
    this.producer = context.createProducerTemplate();
  }

  /**
   * Starts the routes of a load.
   *
   * @param own the text of each of the project's own YAML files, by its name
   * @throws InvalidProjectException if those cannot start
   */
  public static Routes forLoads(Map<String, String> own) {
    CamelContext context =
        contextWith(new ExtractRoutes(), new WarehouseRoutes(), new MailRoutes());
    if (own.isEmpty()) {
      return new Routes(context);
    }
    UserRoutes.addTo(context, own);
    try {
      return new Routes(context);
    } catch (RuntimeException e) {
      context.stop();
      throw new InvalidProjectException(
          "The routes in " + String.join(", ", own.keySet()) + " cannot start: " + e.getMessage());
    }
  }

  /** Fails unless a project's own routes can be read. It starts none. */
  public static void check(Map<String, String> own) {
    if (!own.isEmpty()) {
      UserRoutes.addTo(contextWith(), own);
    }
  }

  /**
   * Starts the routes that a server needs between loads: one for each timed schedule, and those of
   * mail.
   */
  public static Routes forServer(List<Schedule> schedules, Runnable onFiring) {
    return new Routes(contextWith(new ScheduleRoutes(schedules, onFiring), new MailRoutes()));
  }

  private static CamelContext contextWith(RouteBuilder... builders) {
    CamelContext context = new DefaultCamelContext();
    context.setStreamCaching(false);
    context.setLoadTypeConverters(false);
    context.disableJMX();

    try {
      for (RouteBuilder routes : builders) {
        // A failure goes back to the workflow, which decides what follows. A project's own routes
        // may handle theirs.
        routes.setErrorHandlerFactory(new NoErrorHandlerBuilder());
        context.addRoutes(routes);
      }
    } catch (Exception e) {
      throw new IllegalStateException("The routes are not valid", e);
    }
    return context;
  }

  /**
   * Sends a load down a route, and says whether that went well. If not, the load has its failure.
   */
  public boolean call(String uri, ActiveLoad load) {
    Exception failure;
    try {
      failure = Exchanges.send(producer, uri, load, load).getException();
    } catch (LoadFailure noRoute) {
      failure = noRoute;
    }
    if (failure != null) {
      load.fail(failure);
    }
    return failure == null;
  }

  /** Starts nothing, for fetching tables of which none comes from a route. */
  public static Routes forFetching() {
    return new Routes(contextWith());
  }

  /** A landing for all rows and columns of tables, outside any load. Routes are told of load 0. */
  public Landing landing(
      Project project, Shelf shelf, Path scratch, Progress progress, Runnable requireNotCancelled) {
    Instant now = Instant.now();
    return new Landing(
        new Landing.Context(
            project,
            now,
            true,
            scratch,
            progress,
            requireNotCancelled,
            table -> List.of(),
            table -> Appetite.EVERYTHING,
            context,
            uri -> Exchanges.ask(context, uri, Exchanges.headers(project, 0, now))),
        shelf);
  }

  /** Writes letters to disk, where they wait to be sent. */
  public static void post(Project project, List<Letter> letters, Consumer<String> remarks) {
    letters.forEach(new MailRoutes.Round(project, remarks)::post);
  }

  /** Posts some letters, and sends all that the mail server has yet to take. */
  public void send(Project project, List<Letter> letters, Consumer<String> remarks) {
    post(project, letters, remarks);
    producer.sendBody("direct:send-mail", new MailRoutes.Round(project, remarks));
  }

  @Override
  public void close() {
    context.stop();
  }
}
