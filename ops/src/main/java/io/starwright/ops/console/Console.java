package io.starwright.ops.console;

import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.SizeUnit;
import io.javalin.http.staticfiles.Location;
import io.javalin.util.JavalinBindException;
import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.Project;
import io.starwright.ops.access.Accounts;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.server.Station;
import java.net.URI;
import java.util.Map;
import org.eclipse.jetty.ee10.servlet.SessionHandler;
import org.eclipse.jetty.http.HttpCookie;

/** The HTTP server. */
public final class Console implements AutoCloseable {
  private static final long LARGEST_UPLOAD_MB = 64;

  private final Javalin server;
  private final ConsoleSettings settings;

  /**
   * Starts to listen.
   *
   * @throws LoadFailure if the port cannot be had
   */
  public Console(Station station, Accounts accounts, int port) {
    this.settings = station.project().operations().console();
    Pages pages = new Pages(station);
    Guard guard = new Guard(settings, accounts);
    this.server =
        Javalin.create(config -> {
          configure(config, station);
          Router router = new Router(config.routes, guard, pages, station::refresh);
          new SignInPages(pages, guard, accounts, settings, this::address).addTo(router);
          new AccountPages(pages, guard, accounts, this::address).addTo(router);
          new LoadPages(station, pages).addTo(router);
          new TaskPages(station, pages).addTo(router);
          new QualityPages(station, pages).addTo(router);
          new MemberPages(station, pages).addTo(router);
          new ProfilePages(station, pages).addTo(router);
          new QueryPages(station, pages).addTo(router);
          new DocsPages(station, pages).addTo(router);
          new Actions(station, pages).addTo(router);
          new Metrics(station).addTo(router);
        });
    try {
      server.start(settings.host(), port);
    } catch (JavalinBindException e) {
      throw new LoadFailure(
          "The console cannot listen on "
              + settings.host()
              + ", port "
              + port
              + ": "
              + Failures.describe(e)
              + ". Choose another with --port.",
          e);
    }
  }

  private void configure(JavalinConfig config, Station station) {
    Project project = station.project();
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.maxRequestSize = LARGEST_UPLOAD_MB << 20;
    config.http.prefer405over404 = true;
    config.registerPlugin(RequestRate.counter());
    config.jetty.multipartConfig.maxTotalRequestSize(LARGEST_UPLOAD_MB, SizeUnit.MB);
    config.jetty.multipartConfig.maxInMemoryFileSize((int) LARGEST_UPLOAD_MB, SizeUnit.MB);
    config.jetty.modifyHttpConfiguration(http -> http.setSendServerVersion(false));
    config.jetty.modifyServletContextHandler(context -> {
      SessionHandler sessions = new SessionHandler();
      // Cookies know nothing of ports, and one machine may serve several projects.
      sessions.setSessionCookie("starwright-" + Checksums.of(project.stateFolder().toString()));
      sessions.setHttpOnly(true);
      sessions.setSameSite(HttpCookie.SameSite.LAX);
      sessions.setSecureCookies(
          settings.url() != null && settings.url().getScheme().equals("https"));
      sessions.setUsingUriParameters(false);
      sessions.setMaxInactiveInterval((int) Guard.TIME_TO_SIGN_IN.toSeconds());
      if (station.node().isPresent()) {
        SharedSessions.use(project, sessions);
      }
      context.setSessionHandler(sessions);
    });
    Map.of(
            "/io/starwright/ops/console/assets",
            "/assets",
            "/META-INF/resources/webjars",
            "/assets/lib")
        .forEach((directory, path) ->
            config.staticFiles.add(files -> {
              files.directory = directory;
              files.hostedPath = path;
              files.location = Location.CLASSPATH;
            }));
  }

  public int port() {
    return server.port();
  }

  /** The address that people use. */
  public URI address() {
    String host = settings.host().contains(":") ? "[" + settings.host() + "]" : settings.host();
    return settings.url() != null
        ? settings.url()
        : URI.create("http://" + host + ":" + server.port());
  }

  @Override
  public void close() {
    server.stop();
  }
}
